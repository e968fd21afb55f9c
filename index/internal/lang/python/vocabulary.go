package python

import (
	"sync"

	"github.com/faultline/faultline/internal/syntax"
)

// Nodes that mean the same to us share a kind.
const (
	kAliasedImport = syntax.FirstKind + iota
	kArguments
	kAsPattern
	kAssert
	kAssignment
	kAttribute
	kAugmented
	kAwait
	kBinary
	kBlock
	kBoolean
	kBooleanOperator
	kCall
	kCase
	kClass
	kClassPattern
	kComparison
	kConcatenated
	kConditional
	kConstrainedType
	kDecorated
	kDecorator
	kDefaultParameter
	kDelete
	kDict
	kDictComprehension
	kDictSplat
	kDottedName
	kElif
	kEllipsis
	kElse
	kExcept
	kExpressionStatement
	kFinally
	kFor
	kForClause
	kFunction
	kGenerator
	kGenericType
	kGlobal
	kIdentifier
	kIf
	kIfClause
	kImport
	kImportFrom
	kInterpolation
	kJump
	kKeywordArgument
	kKeywordPattern
	kKeywordSeparator
	kLambda
	kList
	kListComprehension
	kListSplat
	kMatch
	kMemberType
	kNamedExpression
	kNone
	kNonlocal
	kNot
	kNumber
	kPair
	kPass
	kPositionalSeparator
	kReturn
	kSet
	kSetComprehension
	kSlice
	kString
	kStringContent
	kStringEnd
	kStringStart
	kSubscript
	kTry
	kTuple
	kTypeAlias
	kTypedParameter
	kUnary
	kUnionType
	kWhile
	kWildcard
	kWith
	kWrapper // parentheses, and rules that only hold one expression
	kYield

	tAnd
	tAsync
	tClose
	tColon
	tFrom
	tOpen
	tPercent
	tPipe
	tPlus
	tSeparator
)

const (
	fAlias syntax.Field = 1 + iota
	fBody
	fDefinition
	fLeft
	fModule
	fName
	fParameters
	fResult
	fRight
	fSubscript
	fSuperclasses
	fType
	fTypeParameters
	fValue
)

var grammar = sync.OnceValue(func() *syntax.Grammar {
	return syntax.Python(syntax.Vocabulary{Nodes: nodes, Tokens: tokens, Fields: fields})
})

var nodes = map[string]syntax.Kind{
	"aliased_import":           kAliasedImport,
	"argument_list":            kArguments,
	"as_pattern":               kAsPattern,
	"as_pattern_target":        kWrapper,
	"assert_statement":         kAssert,
	"assignment":               kAssignment,
	"attribute":                kAttribute,
	"augmented_assignment":     kAugmented,
	"await":                    kAwait,
	"binary_operator":          kBinary,
	"block":                    kBlock,
	"boolean_operator":         kBooleanOperator,
	"break_statement":          kJump,
	"call":                     kCall,
	"case_clause":              kCase,
	"class_definition":         kClass,
	"class_pattern":            kClassPattern,
	"comment":                  syntax.Dropped,
	"comparison_operator":      kComparison,
	"concatenated_string":      kConcatenated,
	"conditional_expression":   kConditional,
	"constrained_type":         kConstrainedType,
	"continue_statement":       kJump,
	"decorated_definition":     kDecorated,
	"decorator":                kDecorator,
	"default_parameter":        kDefaultParameter,
	"delete_statement":         kDelete,
	"dictionary":               kDict,
	"dictionary_comprehension": kDictComprehension,
	"dictionary_splat":         kDictSplat,
	"dictionary_splat_pattern": kDictSplat,
	"dotted_name":              kDottedName,
	"elif_clause":              kElif,
	"ellipsis":                 kEllipsis,
	"else_clause":              kElse,
	"escape_interpolation":     syntax.Dropped,
	"escape_sequence":          syntax.Dropped,
	"except_clause":            kExcept,
	"except_group_clause":      kExcept,
	"expression_list":          kTuple,
	"expression_statement":     kExpressionStatement,
	"false":                    kBoolean,
	"finally_clause":           kFinally,
	"float":                    kNumber,
	"for_in_clause":            kForClause,
	"for_statement":            kFor,
	"function_definition":      kFunction,
	"future_import_statement":  kPass,
	"generator_expression":     kGenerator,
	"generic_type":             kGenericType,
	"global_statement":         kGlobal,
	"identifier":               kIdentifier,
	"if_clause":                kIfClause,
	"if_statement":             kIf,
	"import_from_statement":    kImportFrom,
	"import_statement":         kImport,
	"integer":                  kNumber,
	"interpolation":            kInterpolation,
	"keyword_argument":         kKeywordArgument,
	"keyword_pattern":          kKeywordPattern,
	"keyword_separator":        kKeywordSeparator,
	"lambda":                   kLambda,
	"line_continuation":        syntax.Dropped,
	"list":                     kList,
	"list_comprehension":       kListComprehension,
	"list_pattern":             kList,
	"list_splat":               kListSplat,
	"list_splat_pattern":       kListSplat,
	"match_statement":          kMatch,
	"member_type":              kMemberType,
	"named_expression":         kNamedExpression,
	"none":                     kNone,
	"nonlocal_statement":       kNonlocal,
	"not_operator":             kNot,
	"pair":                     kPair,
	"parenthesized_expression": kWrapper,
	"parenthesized_list_splat": kWrapper,
	"pass_statement":           kPass,
	"pattern_list":             kTuple,
	"positional_separator":     kPositionalSeparator,
	"raise_statement":          kJump,
	"return_statement":         kReturn,
	"set":                      kSet,
	"set_comprehension":        kSetComprehension,
	"slice":                    kSlice,
	"splat_pattern":            kListSplat,
	"splat_type":               kListSplat,
	"string":                   kString,
	"string_content":           kStringContent,
	"string_end":               kStringEnd,
	"string_start":             kStringStart,
	"subscript":                kSubscript,
	"true":                     kBoolean,
	"try_statement":            kTry,
	"tuple":                    kTuple,
	"tuple_pattern":            kTuple,
	"type":                     kWrapper,
	"type_alias_statement":     kTypeAlias,
	"typed_default_parameter":  kDefaultParameter,
	"typed_parameter":          kTypedParameter,
	"unary_operator":           kUnary,
	"union_type":               kUnionType,
	"while_statement":          kWhile,
	"wildcard_import":          kWildcard,
	"with_item":                kWrapper,
	"with_statement":           kWith,
	"yield":                    kYield,
}

var tokens = map[string]syntax.Kind{
	"and": tAnd, "async": tAsync, "from": tFrom,
	"(": tOpen, "[": tOpen, "{": tOpen, ")": tClose, "]": tClose, "}": tClose,
	":": tColon, ",": tSeparator, ";": tSeparator, "%": tPercent, "|": tPipe, "|=": tPipe, "+": tPlus, "+=": tPlus,
}

var fields = map[string]syntax.Field{
	"alias":           fAlias,
	"body":            fBody,
	"definition":      fDefinition,
	"left":            fLeft,
	"module_name":     fModule,
	"name":            fName,
	"parameters":      fParameters,
	"return_type":     fResult,
	"right":           fRight,
	"subscript":       fSubscript,
	"superclasses":    fSuperclasses,
	"type":            fType,
	"type_parameters": fTypeParameters,
	"value":           fValue,
}
