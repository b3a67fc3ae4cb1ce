// Package e2e holds the tests of the whole program. Each runs astore's command line on an invented
// home, and checks what crosses stages. A single rule is tested beside its code.
package e2e
