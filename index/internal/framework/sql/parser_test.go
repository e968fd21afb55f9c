package sql

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/graph"
)

// show lists tables and columns in order of their names. A star marks one that is written.
func show(t *testing.T, text string, uses []use) string {
	var all []string
	for _, u := range uses {
		if !strings.HasPrefix(text[u.at:], u.text) {
			t.Errorf("%s: %s is not at %d", text, u.text, u.at)
		}
		name := strings.TrimPrefix(u.table+"."+u.text, ".")
		if u.access == graph.Writes {
			name += "*"
		}
		all = append(all, name)
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), " ")
}

func TestStatements(t *testing.T) {
	for _, c := range [][2]string{
		{"SELECT a, b AS c, count(*) n FROM t WHERE d = ? ORDER BY c, n DESC, e NULLS LAST LIMIT 5", "t t.a t.b t.d t.e"},
		{"select x.a, u.b from t x left outer join u on u.id = x.u_id", "t t.a t.u_id u u.b u.id"},
		{"SELECT a FROM t, u", "t t.a u u.a"},
		{"SELECT 1 FROM t JOIN u USING (id)", "t t.id u u.id"},
		{"SELECT a FROM t WHERE b IN (SELECT c FROM u WHERE u.d = t.e) AND NOT EXISTS (SELECT 1 FROM v)", "t t.a t.b t.e u u.c u.d v"},
		{"WITH t AS (SELECT a AS b FROM u) SELECT b, t.c FROM t", "u u.a"},
		{"WITH w AS (SELECT * FROM u) SELECT b FROM w UNION ALL SELECT w.c FROM w", "u u.b u.c"},
		{"SELECT s.a, s.b FROM (SELECT c AS a FROM t) s", "t t.c"},
		{"SELECT a AS z FROM t UNION SELECT b FROM u ORDER BY z", "t t.a u u.b"},
		{"SELECT \"a\", `b`, [c], \"t\".\"order\" FROM public.\"t\" WHERE d = \"e\" OR d IN (\"f\", \"g\")", "t t.a t.b t.c t.d t.order"},
		{"SELECT a FROM auth.t", ""},
		{"SELECT a FROM t WHERE b = :c AND d = $1 AND e = %(f)s AND g = @h AND i LIKE '%j''s k%' -- l", "t t.a t.b t.d t.e t.g t.i"},
		{"SELECT CAST(a AS date), b::text, EXTRACT(year FROM c), DATE '2000' FROM t WHERE d > now() - INTERVAL 1 day", "t t.a t.b t.c t.d"},
		{"SELECT sum(a) FILTER (WHERE b) OVER (PARTITION BY c ORDER BY d ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM t", "t t.a t.b t.c t.d"},
		{"SELECT CASE WHEN a IS NOT NULL THEN b ELSE c END kind, d->>'e' FROM t WHERE f NOT BETWEEN 1.5 AND 2 FOR UPDATE", "t t.a t.b t.c t.d t.f"},
		{"SELECT DISTINCT ON (a) b FROM t GROUP BY c HAVING max(d) > 1 OFFSET 2", "t t.a t.b t.c t.d"},
		{"INSERT INTO t (a, b) VALUES (?, now()), (c, 2) RETURNING id", "t* t.a* t.b* t.id"},
		{"INSERT INTO t (a) SELECT b FROM u ON CONFLICT (c) DO UPDATE SET d = excluded.e", "t* t.a* t.c t.d* t.e u u.b"},
		{"INSERT OR IGNORE INTO t(a) VALUES (1) ON DUPLICATE KEY UPDATE b = VALUES(b)", "t* t.a* t.b t.b*"},
		{"UPDATE t SET a = a + 1, b = u.c FROM u WHERE u.id = t.id", "t* t.a t.a* t.b* t.id u u.a u.c u.id"},
		{"DELETE FROM t WHERE a < 1; DROP TABLE u; SELECT b FROM v", "t* t.a v v.b"},
		{"SELECT a, \x00 FROM t \x00 WHERE b_\x00 = 1 \x00 AND c IN (\x00) ORDER BY {}", "t t.a t.c"},
		{"SELECT a FROM t_%s", ""},
		{"SELECT a FROM t WHERE b IN (", "t t.a t.b"},
		{"SELECT a plan FROM the list below, please do", ""},
		{"UPDATE failed", ""},
		{"DELETE FROM t failed for some reason", ""},
		{"SELECT " + strings.Repeat("(", 10_000) + "a FROM t", ""},
	} {
		if got := show(t, c[0], parseStatements(c[0], false)); got != c[1] {
			t.Errorf("%.200s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestSentencesAreNotStatements(t *testing.T) {
	for _, text := range []string{"Select name from users", "SELECT name from users", "delete from users"} {
		if uses := parseStatements(text, true); len(uses) > 0 {
			t.Errorf("%s: %v", text, uses)
		}
	}
}

func TestFragments(t *testing.T) {
	for _, c := range [][2]string{
		{"a = ? AND u.b > 1", "t.a u.b"},
		{"a desc, lower(b)", "t.a t.b"},
		{"count(a) AS n, b", "t.a t.b"},
		{"LEFT JOIN u x ON x.a = t.b", "t.b u u.a"},
		{"a IN (SELECT b FROM u)", "t.a u u.b"},
		{"not a fragment of anything", ""},
	} {
		if got := show(t, c[0], parseFragment(c[0], "t", graph.Reads)); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestAnyTextEndsWithWordsInPlace(t *testing.T) {
	words := strings.Fields("SELECT INSERT INTO UPDATE SET DELETE FROM WITH AS JOIN ON UNION ORDER BY IN VALUES ( ) ( ) , . * = :: ; ' \" [ ? \x00 %s a b t")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		text := words[random.IntN(8)]
		for range random.IntN(12) {
			text += " "[random.IntN(8)/7:] + words[random.IntN(len(words))]
		}
		show(t, text, append(parseStatements(text, false), parseFragment(text, "t", graph.Reads)...))
	}
}
