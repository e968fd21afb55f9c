package prisma

import (
	"slices"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/facts"
)

const sample = `datasource db {
  provider   = "postgresql"
  extensions = [uuidOssp(map: "uuid-ossp")]
}
/* Roles,
   in order. */
enum Rôle {
  READER @map("reader") // the default
}
model User {
  id    String @id() @default(dbgenerated("f(\"a\")")) @db.Uuid
  type  Rôle   @default(READER)
  tags  String[] @default([])
  place Unsupported("point")?

  @@unique([id, type(sort: Desc)])
  @@index(id)
}
`

func declarations(t *testing.T, text string) (names []string, errors int) {
	t.Helper()
	f, err := extract(nil, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	for id := 1; id < len(f.Decls); id++ {
		names = append(names, f.QualifiedName(facts.DeclID(id)))
	}
	return names, len(f.Errors)
}

func TestDeclarations(t *testing.T) {
	want := strings.Fields("Rôle Rôle.READER User User.id User.type User.tags User.place User.id_type")
	for _, text := range []string{sample, "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n")} {
		if names, errors := declarations(t, text); !slices.Equal(names, want) || errors > 0 {
			t.Errorf("got %v with %d errors, want %v", names, errors, want)
		}
	}
}

func TestEachUnfinishedBlockIsAnError(t *testing.T) {
	for end := range len(sample) {
		_, errors := declarations(t, sample[:end])
		if open := strings.Count(sample[:end], "{") > strings.Count(sample[:end], "}"); open && errors == 0 {
			t.Errorf("no error in %q", sample[:end])
		}
	}
}

func TestAnErrorCostsOnlyItsLine(t *testing.T) {
	for _, line := range []string{"name", "name String @", `name String @map("`, "@@", "name String " + strings.Repeat("@a([", 100), "\xff"} {
		names, errors := declarations(t, "model A {\n"+line+"\nid Int\n}\n")
		if !slices.Equal(names, []string{"A", "A.id"}) || errors != 1 {
			t.Errorf("%q gives %v with %d errors", line, names, errors)
		}
	}
}
