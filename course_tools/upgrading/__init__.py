"""Put the course's notebooks in a student's folder, and upgrade them there without losing any work.

An upgrade is a three-way merge of the student's notebook, the version that the student was given
(the *base*), and the new version. Begin reading at `folder.py`.

    folder       what `course start` does to the folder as a whole
    notebook     the upgrade of one notebook, from reading its files to writing the result
    versions     fingerprints, which describe a version of a notebook
    record       the versions and releases that a folder has received
    matching     which cell of one notebook corresponds to which cell of another
    merge        the three-way merge of a notebook, cell by cell
    parts        the three-way merge inside one cell, statement by statement
    gather       combining the work from several copies of one notebook
    notes        the cells that an upgrade adds
    files        reading, writing and backing up safely
"""
