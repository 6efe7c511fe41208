"""Drawings that explain an idea, such as a projection or a point that is rebuilt from its neighbours.

There is one module for each subject. The lectures import the drawings from here, so that their cells show the
mathematics and not the placing of labels. Like everything in `plots`, these functions only draw what they are given.
"""
