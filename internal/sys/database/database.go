// Package database opens the SQLite files of other programs.
package database

import (
	"database/sql"
	"net/url"

	_ "modernc.org/sqlite" // This registers the driver.
)

// Open opens a file in the mode "ro" or "rw". Neither creates one.
func Open(file, mode string) (*sql.DB, error) {
	address := url.URL{Scheme: "file", Path: file, RawQuery: "mode=" + mode + "&_pragma=busy_timeout(1000)"}
	return sql.Open("sqlite", address.String())
}
