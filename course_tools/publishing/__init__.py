"""What is made from `solutions/`: the exercises, the bundle, the printed test and the site."""
