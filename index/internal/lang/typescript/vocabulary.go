package typescript

import (
	"sync"

	"github.com/faultline/faultline/internal/syntax"
)

// Nodes that mean the same to us share a kind.
const (
	kAmbient = syntax.FirstKind + iota
	kArguments
	kArray
	kArrayPattern
	kArrayType
	kArrow
	kAs
	kAssignment
	kAttribute
	kAugmented
	kAwait
	kBinary
	kBlock
	kBoolean
	kCall
	kCallSignature
	kCast
	kClass
	kClassExpression
	kConstructorType
	kDecorator
	kDefaulted
	kElement
	kEnum
	kExport
	kExportClause
	kExpressionStatement
	kExtends
	kExtendsTypes
	kField
	kFor
	kForIn
	kFragment
	kFunction
	kFunctionExpression
	kFunctionType
	kGenericType
	kHeritage
	kIdentifier
	kIf
	kImplements
	kImport
	kImportAlias
	kImportClause
	kImportKeyword
	kImportRequire
	kIndexSignature
	kInfer
	kInterface
	kIntersectionType
	kJump
	kLabeled
	kLexical
	kLookupType
	kMapped
	kMember
	kMethod
	kModifier
	kNamedImports
	kNamespace
	kNamespaceExport
	kNamespaceImport
	kNew
	kNothing
	kNumber
	kObject
	kObjectPattern
	kObjectType
	kOptionalParameter
	kPair
	kParameter
	kPredefined
	kPredicate
	kPropertyName
	kReturn
	kSatisfies
	kSequence
	kSpread
	kStaticBlock
	kString
	kSubscript
	kSubstitution
	kSuper
	kSwitch
	kTag
	kTemplate
	kTernary
	kText
	kThis
	kTry
	kTupleType
	kTypeAlias
	kTypeName
	kTypeQuery
	kUnary
	kUnionType
	kVar
	kWhile
	kWrapper
	kYield
	tAnd
	tAsync
	tAwait
	tComma
	tDefault
	tEquals
	tGet
	tInstanceof
	tNot
	tOf
	tOr
	tPlus
	tPunctuation
	tQuestion
	tReadonly
	tSet
	tStar
	tStatic
)

const (
	fAlias syntax.Field = 1 + iota
	fAlternative
	fArguments
	fBody
	fCallee
	fCondition
	fConsequence
	fConstraint
	fDeclaration
	fFinalizer
	fHandler
	fIndex
	fKey
	fLeft
	fName
	fObject
	fParameter
	fParameters
	fPattern
	fProperty
	fResult
	fRight
	fSource
	fType
	fTypeArguments
	fTypeParameters
	fValue
)

var (
	vocabulary   = syntax.Vocabulary{Nodes: nodes, Tokens: tokens, Fields: fields}
	plainGrammar = sync.OnceValue(func() *syntax.Grammar { return syntax.TypeScript(vocabulary) })
	tsxGrammar   = sync.OnceValue(func() *syntax.Grammar { return syntax.TSX(vocabulary) })
)

var nodes = map[string]syntax.Kind{
	"abstract_class_declaration":            kClass,
	"abstract_method_signature":             kMethod,
	"accessibility_modifier":                kModifier,
	"adding_type_annotation":                kWrapper,
	"ambient_declaration":                   kAmbient,
	"arguments":                             kArguments,
	"array":                                 kArray,
	"array_pattern":                         kArrayPattern,
	"array_type":                            kArrayType,
	"arrow_function":                        kArrow,
	"as_expression":                         kAs,
	"asserts_annotation":                    kPredicate,
	"assignment_expression":                 kAssignment,
	"assignment_pattern":                    kDefaulted,
	"augmented_assignment_expression":       kAugmented,
	"await_expression":                      kAwait,
	"binary_expression":                     kBinary,
	"break_statement":                       kJump,
	"call_expression":                       kCall,
	"call_signature":                        kCallSignature,
	"class":                                 kClassExpression,
	"class_declaration":                     kClass,
	"class_heritage":                        kHeritage,
	"class_static_block":                    kStaticBlock,
	"comment":                               syntax.Dropped,
	"constraint":                            kWrapper,
	"constructor_type":                      kConstructorType,
	"continue_statement":                    kJump,
	"decorator":                             kDecorator,
	"default_type":                          kWrapper,
	"do_statement":                          kWhile,
	"else_clause":                           kWrapper,
	"empty_statement":                       syntax.Dropped,
	"enum_assignment":                       kPair,
	"enum_declaration":                      kEnum,
	"export_clause":                         kExportClause,
	"export_statement":                      kExport,
	"expression_statement":                  kExpressionStatement,
	"extends_clause":                        kExtends,
	"extends_type_clause":                   kExtendsTypes,
	"false":                                 kBoolean,
	"for_in_statement":                      kForIn,
	"for_statement":                         kFor,
	"function_declaration":                  kFunction,
	"function_expression":                   kFunctionExpression,
	"function_signature":                    kFunction,
	"function_type":                         kFunctionType,
	"generator_function":                    kFunctionExpression,
	"generator_function_declaration":        kFunction,
	"generic_type":                          kGenericType,
	"hash_bang_line":                        syntax.Dropped,
	"html_comment":                          syntax.Dropped,
	"identifier":                            kIdentifier,
	"if_statement":                          kIf,
	"implements_clause":                     kImplements,
	"import":                                kImportKeyword,
	"import_alias":                          kImportAlias,
	"import_attribute":                      syntax.Dropped,
	"import_clause":                         kImportClause,
	"import_require_clause":                 kImportRequire,
	"import_statement":                      kImport,
	"index_signature":                       kIndexSignature,
	"infer_type":                            kInfer,
	"instantiation_expression":              kSatisfies,
	"interface_body":                        kObjectType,
	"interface_declaration":                 kInterface,
	"internal_module":                       kNamespace,
	"intersection_type":                     kIntersectionType,
	"jsx_attribute":                         kAttribute,
	"jsx_closing_element":                   syntax.Dropped,
	"jsx_element":                           kElement,
	"jsx_expression":                        kWrapper,
	"jsx_opening_element":                   kTag,
	"jsx_self_closing_element":              kTag,
	"jsx_text":                              kText,
	"labeled_statement":                     kLabeled,
	"lexical_declaration":                   kLexical,
	"literal_type":                          kWrapper,
	"lookup_type":                           kLookupType,
	"mapped_type_clause":                    kMapped,
	"member_expression":                     kMember,
	"method_definition":                     kMethod,
	"method_signature":                      kMethod,
	"module":                                kNamespace,
	"named_imports":                         kNamedImports,
	"namespace_export":                      kNamespaceExport,
	"namespace_import":                      kNamespaceImport,
	"nested_identifier":                     kMember,
	"nested_type_identifier":                kMember,
	"new_expression":                        kNew,
	"non_null_expression":                   kWrapper,
	"null":                                  kNothing,
	"number":                                kNumber,
	"object":                                kObject,
	"object_assignment_pattern":             kDefaulted,
	"object_pattern":                        kObjectPattern,
	"object_type":                           kObjectType,
	"omitting_type_annotation":              kWrapper,
	"opting_type_annotation":                kWrapper,
	"optional_chain":                        syntax.Dropped,
	"optional_parameter":                    kOptionalParameter,
	"optional_type":                         kWrapper,
	"override_modifier":                     kModifier,
	"pair":                                  kPair,
	"pair_pattern":                          kPair,
	"parenthesized_expression":              kWrapper,
	"parenthesized_type":                    kWrapper,
	"predefined_type":                       kPredefined,
	"private_property_identifier":           kPropertyName,
	"property_identifier":                   kPropertyName,
	"property_signature":                    kField,
	"public_field_definition":               kField,
	"readonly_type":                         kWrapper,
	"required_parameter":                    kParameter,
	"rest_pattern":                          kSpread,
	"rest_type":                             kSpread,
	"return_statement":                      kReturn,
	"satisfies_expression":                  kSatisfies,
	"sequence_expression":                   kSequence,
	"shorthand_property_identifier":         kIdentifier,
	"shorthand_property_identifier_pattern": kIdentifier,
	"spread_element":                        kSpread,
	"statement_block":                       kBlock,
	"statement_identifier":                  syntax.Dropped,
	"string":                                kString,
	"string_fragment":                       kFragment,
	"subscript_expression":                  kSubscript,
	"super":                                 kSuper,
	"switch_statement":                      kSwitch,
	"template_string":                       kTemplate,
	"template_substitution":                 kSubstitution,
	"ternary_expression":                    kTernary,
	"this":                                  kThis,
	"this_type":                             kPredefined,
	"throw_statement":                       kJump,
	"true":                                  kBoolean,
	"try_statement":                         kTry,
	"tuple_type":                            kTupleType,
	"type_alias_declaration":                kTypeAlias,
	"type_annotation":                       kWrapper,
	"type_assertion":                        kCast,
	"type_identifier":                       kTypeName,
	"type_predicate":                        kPredicate,
	"type_predicate_annotation":             kPredicate,
	"type_query":                            kTypeQuery,
	"unary_expression":                      kUnary,
	"undefined":                             kNothing,
	"union_type":                            kUnionType,
	"variable_declaration":                  kVar,
	"while_statement":                       kWhile,
	"yield_expression":                      kYield,
}

var tokens = map[string]syntax.Kind{
	"!":          tNot,
	"\"":         tPunctuation,
	"&&":         tAnd,
	"'":          tPunctuation,
	"*":          tStar,
	"+":          tPlus,
	",":          tComma,
	";":          tPunctuation,
	"=":          tEquals,
	"?":          tQuestion,
	"??":         tOr,
	"async":      tAsync,
	"await":      tAwait,
	"default":    tDefault,
	"get":        tGet,
	"instanceof": tInstanceof,
	"of":         tOf,
	"readonly":   tReadonly,
	"set":        tSet,
	"static":     tStatic,
	"||":         tOr,
}

var fields = map[string]syntax.Field{
	"alias":           fAlias,
	"alternative":     fAlternative,
	"arguments":       fArguments,
	"body":            fBody,
	"condition":       fCondition,
	"consequence":     fConsequence,
	"constraint":      fConstraint,
	"constructor":     fCallee,
	"declaration":     fDeclaration,
	"finalizer":       fFinalizer,
	"function":        fCallee,
	"handler":         fHandler,
	"index":           fIndex,
	"key":             fKey,
	"left":            fLeft,
	"name":            fName,
	"object":          fObject,
	"parameter":       fParameter,
	"parameters":      fParameters,
	"pattern":         fPattern,
	"property":        fProperty,
	"return_type":     fResult,
	"right":           fRight,
	"source":          fSource,
	"type":            fType,
	"type_arguments":  fTypeArguments,
	"type_parameters": fTypeParameters,
	"value":           fValue,
}
