// Package manual tests the manual: README.md, CONTRIBUTING.md, examples/README.md and every page in docs/.
//
// A page's blocks run in order, in a fresh folder that holds a copy of examples/ and one warehouse.
// $METASTORE is the address of an empty test metastore.
//
//   - A "sql" block runs as one "minihive -S -f" script, and must succeed. If the next block is "text", that is its output.
//   - In a "console" block, each line that starts with "$ " runs in a shell of its own. The lines after it are its standard
//     output, and then its standard error. A command goes on after a backslash, and on lines that start with "> ".
//     It may fail, if the page shows what it then prints.
//   - Other blocks, such as "sql norun" and "sh", do not run. Use them for what names a server or a path outside the folder.
//
// In an output, "..." stands for any text or lines. Space at the end of a line does not count.
//
// This fills in or corrects one page's outputs. Afterwards, put "..." in place of what varies, such as a time.
//
//	go test ./internal/tests/manual -run /cli.md -update
package manual
