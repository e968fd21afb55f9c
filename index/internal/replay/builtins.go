package replay

import (
	"regexp"
	"strconv"
	"strings"
)

// builtinMember returns the methods of strings and collections that set-up code uses.
func builtinMember(receiver Value, name string) Value {
	switch v := receiver.(type) {
	case string:
		return stringMember(v, name)
	case *list:
		return listMember(v, name)
	case *closure, *product:
		if name == "bind" {
			return returning(v)
		}
	case *dict:
		switch name {
		case "keys":
			return returning(v)
		case "values":
			return returning(&list{v.values})
		case "items":
			return returning(ListOf(Pairs(v)...))
		}
	}
	return nil
}

func listMember(l *list, name string) Value {
	extend := func(items func(*Call) []Value) Native {
		return func(c *Call) Value {
			l.items = append(l.items, listOf(items(c)...).items...)
			return None
		}
	}
	switch name {
	case "append", "push":
		return extend(func(c *Call) []Value { return c.Rest(0) })
	case "insert": // where does not matter
		return extend(func(c *Call) []Value { return c.Rest(1) })
	case "extend":
		return extend(func(c *Call) []Value { return Items(c.Arg(0, "")) })
	case "concat":
		return Native(func(c *Call) Value { return ListOf(append(Items(l), Flatten(c.Rest(0))...)...) })
	case "filter": // as with a condition, all may pass
		return returning(l)
	case "forEach", "map":
		return Native(func(c *Call) Value {
			var results []Value
			for _, item := range Items(l) {
				results = append(results, c.Invoke(c.Arg(0, ""), item))
			}
			return ListOf(results...)
		})
	case "join":
		return Native(func(c *Call) Value { return join(Items(l), c.Text(0, "")) })
	}
	return nil
}

func join(items []Value, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = Text(item)
	}
	return strings.Join(texts, separator)
}

func returning(v Value) Native { return func(*Call) Value { return v } }

func stringMember(s, name string) Value {
	switch name {
	case "value": // of a member of an enumeration
		return s
	case "format":
		return Native(func(c *Call) Value { return format(s, c) })
	case "join":
		return Native(func(c *Call) Value { return join(Items(c.Arg(0, "")), s) })
	case "lower", "toLowerCase":
		return returning(strings.ToLower(s))
	case "upper", "toUpperCase":
		return returning(strings.ToUpper(s))
	}
	trim := trimmers[name]
	if trim == nil {
		return nil
	}
	return Native(func(c *Call) Value {
		if what, ok := c.Arg(0, "").(string); ok {
			return trim(s, what)
		}
		return nil
	})
}

var field = regexp.MustCompile(`\{\{|\}\}|\{[^{}]*\}`)

func format(template string, c *Call) string {
	next := 0
	return field.ReplaceAllStringFunc(template, func(match string) string {
		name := match[1 : len(match)-1]
		position, err := strconv.Atoi(name)
		switch {
		case match == "{{", match == "}}":
			return match[:1]
		case match == Hole:
			return match
		case name == "":
			position, next = next, next+1
		case err != nil:
			position = -1
		}
		return Text(c.Arg(position, name))
	})
}

var trimmers = map[string]func(s, what string) string{
	"strip": strings.Trim, "lstrip": strings.TrimLeft, "rstrip": strings.TrimRight,
	"removeprefix": strings.TrimPrefix, "removesuffix": strings.TrimSuffix,
}
