# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Makes each line an element of an array of C strings. Two question marks could start a trigraph.
s/["?\\]/\\&/g
s/.*/"&",/
