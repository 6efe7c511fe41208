"""Generate what students receive: the exercises, the bundle of the course, the printed test and the web site."""
