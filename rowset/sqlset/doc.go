// Package sqlset moves row sets into and out of any database/sql database.
//
//	err := sqlset.CreateTable(ctx, db, "sales", fixture)
//	got, err := sqlset.Query(ctx, db, "SELECT city, sum(qty) AS qty FROM sales GROUP BY city")
//
// Results take their types from the driver, or from [Schema]. Fixtures go in as
// bound parameters, under quoted names, so no value or name is ever read as SQL.
// The package imports no driver.
package sqlset

import (
	"context"
	"database/sql"
)

// DB is what [sql.DB], [sql.Conn] and [sql.Tx] have in common.
type DB interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}
