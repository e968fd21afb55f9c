package sql

import (
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/graph"
)

// FuzzSQL checks that each use is of a word that stands where it is said to.
func FuzzSQL(f *testing.F) {
	for _, seed := range []string{
		"WITH RECURSIVE w (a) AS (SELECT * FROM u UNION ALL SELECT 1) SELECT DISTINCT ON (a) w.*, count(*) OVER (PARTITION BY b) n FROM w LEFT JOIN t USING (id)",
		"INSERT INTO s.\"t\" (a, `b`, [c]) VALUES (?, $1, :c) ON CONFLICT (a) DO UPDATE SET b = excluded.b RETURNING a; -- why",
		"update t x set a = case when b is null then 1 else cast(c as int) end, (d, e) = (1, 2) from u where x.f::text like '%a' /* why */",
		"DELETE FROM t USING u WHERE a IN (%s) AND b BETWEEN {low} AND \x00 AND NOT EXISTS (SELECT 1 FROM v GROUP BY c HAVING d)",
		"u.age > ? AND name = $$é$$ ORDER BY created_at DESC NULLS LAST, id LIMIT 5",
		"SELECT " + strings.Repeat("(", 2*deepest),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, uses := range [][]use{parseStatements(text, false), parseStatements(text, true), parseFragment(text, "t", graph.Reads)} {
			for _, u := range uses {
				if u.text == "" || !strings.HasPrefix(text[u.at:], u.text) {
					t.Fatalf("%q: %q is not at %d", text, u.text, u.at)
				}
			}
		}
	})
}
