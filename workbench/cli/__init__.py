"""The command line: gather a Study, call the library, show the answer.

Numerical libraries load on use.
"""
