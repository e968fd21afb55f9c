package slice_test

import (
	"fmt"
	"strings"
	"testing"
)

func notes(word string) string {
	return strings.Repeat(fmt.Sprintf("  console.log('%s');\n", word), 9)
}

const price = "-- price.ts --\nexport function price(item: unknown, more?: unknown) { return 1; }\n"

func TestResultLeavesItsCallback(t *testing.T) {
	w := open(t, price+`-- cart.ts --
import { price } from "./price";
export function total(items: string[]) {
  const prices = items.map((item) => {
`+notes("a")+`    return price(item);
  });
`+notes("b")+`  const sum = Math.max(...prices);
`+notes("c")+"}\n")
	expect(t, w.slice(t, request("price.ts::price", "", 0)).Text, "const prices = items.map", "return price(item);", "Math.max(...prices)")
}

func TestArgumentsBeforeACallbackAreFollowed(t *testing.T) {
	w := open(t, price+`-- cart.ts --
import { price } from "./price";
export function total() {
`+notes("a")+`  const chosen = "pear";
`+notes("b")+`  price(
    chosen,
    () => {
`+notes("c")+`    },
  );
}
`)
	expect(t, w.slice(t, request("price.ts::price", "", 0)).Text, `const chosen = "pear"`, "  price(\n", "    chosen,", "  );")
}

func TestLongMarkupIsCutToTheCallback(t *testing.T) {
	rows := strings.Repeat("      <hr />\n", 15)
	w := open(t, price+`-- view.tsx --
import { price } from "./price";
export function View(items: string[]) {
  return (
    <div>
`+rows+"      <far />\n"+rows+`      {items.filter((other) => {
        return other;
      })}
`+rows+rows+`      {items.map((item) => {
        return price(item);
      })}
`+rows+`      <Picker onPick={(picked) => {
        console.log(picked);
      }} />
`+rows+"    </div>\n  );\n}\n")
	expect(t, w.slice(t, request("price.ts::price", "", 0)).Text, "return (", "items.map((item)", "price(item)", "  );", "!<far", "!items.filter", "!picked", "!return other", "!item = ...")
}
