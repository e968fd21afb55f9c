package golang

import (
	"sync"

	"github.com/faultline/faultline/internal/syntax"
)

// Nodes that mean the same to us share a kind.
const (
	kAssertion = syntax.FirstKind + iota
	kAssignment
	kBinary
	kBlank
	kBlock
	kBoolean
	kCall
	kCase
	kChannelType
	kComposite
	kConversion
	kDeferred
	kDot
	kExpressionStatement
	kFieldName
	kFor
	kForClause
	kFuncLiteral
	kFunction
	kFunctionType
	kGenericType
	kIdentifier
	kIf
	kImportSpec
	kImports
	kIndex
	kInstantiation
	kInterface
	kJump
	kKeyed
	kLabeled
	kList
	kLiteralValue
	kMapType
	kMethodSpec
	kNil
	kNumber
	kPackage
	kParameters
	kRange
	kReceive
	kReturn
	kSelector
	kShortVar
	kSlice
	kSliceType
	kSpread
	kStep
	kString
	kStruct
	kSwitch
	kTypeAlias
	kTypeSpec
	kTypeSwitch
	kTypeUnion
	kTypes
	kUnary
	kValueSpec
	kValues
	kVariadic
	kWrapper
	tAmpersand
	tArrow
	tAssign
	tComma
	tConst
	tDefine
	tEnd
	tPlus
	tStar
)

const (
	fAlias syntax.Field = 1 + iota
	fAlternative
	fArguments
	fBody
	fCallee
	fCommunication
	fCondition
	fConsequence
	fElement
	fField
	fIndex
	fInitializer
	fKey
	fLeft
	fName
	fOperand
	fParameters
	fPath
	fReceiver
	fResult
	fRight
	fType
	fTypeArguments
	fTypeParameters
	fUpdate
	fValue
)

var grammar = sync.OnceValue(func() *syntax.Grammar {
	return syntax.Go(syntax.Vocabulary{Nodes: nodes, Tokens: tokens, Fields: fields})
})

var nodes = map[string]syntax.Kind{
	"array_type":                     kSliceType,
	"assignment_statement":           kAssignment,
	"binary_expression":              kBinary,
	"blank_identifier":               kBlank,
	"block":                          kBlock,
	"break_statement":                kJump,
	"call_expression":                kCall,
	"channel_type":                   kChannelType,
	"comment":                        syntax.Dropped,
	"communication_case":             kCase,
	"composite_literal":              kComposite,
	"const_declaration":              kValues,
	"const_spec":                     kValueSpec,
	"continue_statement":             kJump,
	"dec_statement":                  kStep,
	"default_case":                   kCase,
	"defer_statement":                kDeferred,
	"dot":                            kDot,
	"empty_statement":                syntax.Dropped,
	"escape_sequence":                syntax.Dropped,
	"expression_case":                kCase,
	"expression_list":                kList,
	"expression_statement":           kExpressionStatement,
	"expression_switch_statement":    kSwitch,
	"false":                          kBoolean,
	"field_identifier":               kFieldName,
	"float_literal":                  kNumber,
	"for_clause":                     kForClause,
	"for_statement":                  kFor,
	"func_literal":                   kFuncLiteral,
	"function_declaration":           kFunction,
	"function_type":                  kFunctionType,
	"generic_type":                   kGenericType,
	"go_statement":                   kDeferred,
	"goto_statement":                 kJump,
	"identifier":                     kIdentifier,
	"if_statement":                   kIf,
	"imaginary_literal":              kNumber,
	"implicit_length_array_type":     kSliceType,
	"import_declaration":             kImports,
	"import_spec":                    kImportSpec,
	"import_spec_list":               kImports,
	"inc_statement":                  kStep,
	"index_expression":               kIndex,
	"int_literal":                    kNumber,
	"interface_type":                 kInterface,
	"interpreted_string_literal":     kString,
	"iota":                           kNumber,
	"keyed_element":                  kKeyed,
	"label_name":                     syntax.Dropped,
	"labeled_statement":              kLabeled,
	"literal_element":                kWrapper,
	"literal_value":                  kLiteralValue,
	"map_type":                       kMapType,
	"method_declaration":             kFunction,
	"method_elem":                    kMethodSpec,
	"negated_type":                   kWrapper,
	"nil":                            kNil,
	"package_clause":                 kPackage,
	"package_identifier":             kIdentifier,
	"parameter_list":                 kParameters,
	"parenthesized_expression":       kWrapper,
	"parenthesized_type":             kWrapper,
	"pointer_type":                   kWrapper,
	"qualified_type":                 kSelector,
	"range_clause":                   kRange,
	"raw_string_literal":             kString,
	"receive_statement":              kReceive,
	"return_statement":               kReturn,
	"rune_literal":                   kNumber,
	"select_statement":               kSwitch,
	"selector_expression":            kSelector,
	"short_var_declaration":          kShortVar,
	"slice_expression":               kSlice,
	"slice_type":                     kSliceType,
	"struct_type":                    kStruct,
	"true":                           kBoolean,
	"type_alias":                     kTypeAlias,
	"type_assertion_expression":      kAssertion,
	"type_case":                      kCase,
	"type_constraint":                kTypeUnion,
	"type_conversion_expression":     kConversion,
	"type_declaration":               kTypes,
	"type_elem":                      kTypeUnion,
	"type_identifier":                kIdentifier,
	"type_instantiation_expression":  kInstantiation,
	"type_spec":                      kTypeSpec,
	"type_switch_statement":          kTypeSwitch,
	"unary_expression":               kUnary,
	"var_declaration":                kValues,
	"var_spec":                       kValueSpec,
	"var_spec_list":                  kValues,
	"variadic_argument":              kSpread,
	"variadic_parameter_declaration": kVariadic,
}

var tokens = map[string]syntax.Kind{
	"&":     tAmpersand,
	"*":     tStar,
	"+":     tPlus,
	",":     tComma,
	":=":    tDefine,
	";":     tEnd,
	"<-":    tArrow,
	"=":     tAssign,
	"\n":    tEnd,
	"const": tConst,
}

var fields = map[string]syntax.Field{
	"alias":           fAlias,
	"alternative":     fAlternative,
	"arguments":       fArguments,
	"body":            fBody,
	"communication":   fCommunication,
	"condition":       fCondition,
	"consequence":     fConsequence,
	"element":         fElement,
	"field":           fField,
	"function":        fCallee,
	"index":           fIndex,
	"initializer":     fInitializer,
	"key":             fKey,
	"left":            fLeft,
	"name":            fName,
	"operand":         fOperand,
	"parameters":      fParameters,
	"path":            fPath,
	"receiver":        fReceiver,
	"result":          fResult,
	"right":           fRight,
	"type":            fType,
	"type_arguments":  fTypeArguments,
	"type_parameters": fTypeParameters,
	"update":          fUpdate,
	"value":           fValue,
}
