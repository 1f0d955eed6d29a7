#!/bin/sh
# CUDA needs a shared glibc. If this machine's is too old for the bundle's driver, a script takes
# the driver's place, and starts it with the glibc in this folder.
cd "$(dirname "$0")/.." || exit 1
./abebench-driver </dev/null 2>/dev/null && exit
chmod +x glibc/ld-*
glibc/ld-* --library-path glibc ./abebench-driver </dev/null 2>/dev/null || exit 0
mv abebench-driver glibc/
cat >abebench-driver <<'END'
#!/bin/sh
glibc=$(dirname "$0")/glibc
exec "$glibc"/ld-* --library-path "$glibc" "$glibc/abebench-driver"
END
chmod +x abebench-driver
