// Package contracts has no code, only the tests that hold the whole module to its rules: the order of imports,
// the exported names, and the page of settings.
package contracts
