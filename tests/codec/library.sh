#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# libmadlab as a user gets it: installed, found by pkg-config, and with its example.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

check 'the example' "'$BUILD_DIR/tests/codec/example-portinfo'" \
	'method 0x81, PortInfo at byte 64\n.*LID = 7\n.*ExtActive = NDR\n.*ExtSupported = EDR\|HDR\|NDR\n'

# Installing writes a log in the build folder, which the tests' user may not own.
if [[ ! -w $BUILD_DIR/meson-logs ]]; then
	skip 'the installed library' 'the build folder is read-only'
	exit
fi
check 'installs' "meson install -C '$BUILD_DIR' --no-rebuild --quiet --destdir '$PWD/root' && find root" \
	'/include/madlab.h'
library=$(find "$PWD/root" -name libmadlab.so)
export PKG_CONFIG_SYSROOT_DIR=$PWD/root PKG_CONFIG_PATH=${library%/*}/pkgconfig
export PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1

check 'exports the calls of its header, with a version, and nothing else' \
	"diff <(nm -D --defined-only '$library' | awk '\$2 != \"A\" { print \$3 }' | sort) \
	      <(grep -oP 'madlab_\w+(?=\()' '$SOURCE_DIR/codec/public/madlab.h' | sed 's/\$/@@MADLAB_0.1/' | sort -u)"

if nm -D "$library" | grep -q ' U __[a-z]*san_'; then
	skip 'the example builds against it' 'the library needs a sanitizer runtime'
	exit
fi
check 'the example builds against it' \
	"cc -std=c99 -pedantic -Wall -Werror '$SOURCE_DIR/examples/portinfo.c' \$(pkg-config --cflags --libs madlab) &&
	 LD_LIBRARY_PATH='${library%/*}' ./a.out" 'LinkSpeedExtActive = NDR'
