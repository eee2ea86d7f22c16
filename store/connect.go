package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	defaultMaxConnections = 16
	defaultConnectTimeout = 3 * time.Second
)

func connect(ctx context.Context, url string) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil || hasUnescapedPassword(url) {
		// pgx's errors quote the URL or its parts, and can't always find the password in a malformed one to mask it.
		return nil, errors.New("the database URL is malformed: write it like postgres://USER:PASSWORD@HOST:5432/DATABASE, " +
			"with special characters in the password percent-encoded")
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultMaxConnections
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, defaultConnectTimeout)
	config.PingTimeout = config.ConnConfig.ConnectTimeout
	// Unnamed statements pass through PgBouncer's transaction mode, and never keep a plan made for an empty table.
	config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	config.AfterConnect = registerMetricsCodec

	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connect to Postgres: %w", err)
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("connect to Postgres (check the database URL, and that it is running): %w", err)
	}
	return pool, nil
}

// hasUnescapedPassword reports whether a URL has an "@" after the place where its password must have ended. The password then
// holds a special character, and a part of it would be taken for the name of a host or a database.
func hasUnescapedPassword(url string) bool {
	_, rest, _ := strings.Cut(url, "://")
	at := strings.LastIndexByte(rest, '@')
	if at < 0 {
		return false
	}
	if _, query, ok := strings.Cut(rest[:at], "?"); ok && strings.Contains(query, "=") {
		return hasUnescapedPassword("://" + strings.TrimSuffix(rest[:at], "?"+query)) // that "@" is in a parameter, such as user
	}
	return strings.ContainsAny(rest[:at], "@/?#")
}
