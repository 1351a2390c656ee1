// Package recipes holds the tests that docs/recipes.md walks through: of an
// Arrow operator, a SQL engine and a Druid client. Each file stands alone, to be
// copied into a project of your own.
package recipes
