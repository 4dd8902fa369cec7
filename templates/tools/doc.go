// Package tools holds the example tools that a new project starts with. Here
// they are built, linted and tested; scaffold copies every file but this one.
package tools
