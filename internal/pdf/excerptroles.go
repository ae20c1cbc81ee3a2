package pdf

import "github.com/paraph/paraph/internal/pdf/object"

// excerptRole is what an object is to the one that holds it. It decides what an excerpt keeps of the object.
// The items of an array have the array's role.
type excerptRole uint8

const (
	asIs excerptRole = iota
	leftOut
	asCatalog
	asPage
	asForm
	// asAnnotation is also that of a form field.
	asAnnotation
	asFieldValue
	asAction
	asActions
	asDestination
	asFileName
	// asContent is a stream of operators, or a dictionary of such.
	asContent
	// asOperators is a string of operators.
	asOperators
	asResources
	// The lists of resources, of which a page gets only the entries that it names.
	asList
	asXObjectList
	asPatternList
)

func (r excerptRole) isList() bool { return r >= asList }

// entryRoles gives the roles of a dictionary's entries.
type entryRoles struct {
	byKey  map[string]excerptRole
	others excerptRole
}

func (e entryRoles) of(key string) excerptRole {
	if role, listed := e.byKey[key]; listed {
		return role
	}
	return e.others
}

// dictionaryRoles is by the role of the dictionary. All entries of one that is not listed stay as they are.
var dictionaryRoles = map[excerptRole]entryRoles{
	asCatalog: {others: leftOut, byKey: map[string]excerptRole{
		"Type": asIs, "Version": asIs, "Lang": asIs, "OCProperties": asIs, "URI": asIs, "AcroForm": asForm,
		"Metadata":          asIs, // marks are drawn differently in PDF/A
		"ViewerPreferences": asIs, // PDFium orders text by their direction
	}},
	asPage: {others: leftOut, byKey: map[string]excerptRole{
		"Type": asIs, "MediaBox": asIs, "CropBox": asIs, "Rotate": asIs, "UserUnit": asIs, "Group": asIs, "Tabs": asIs,
		"Contents": asContent, "Resources": asResources, "Annots": asAnnotation,
	}},
	// Only a file with an earlier signature has fields. Those of other pages stay, since they can share a value with this page's.
	asForm: {byKey: map[string]excerptRole{"Fields": asAnnotation, "CO": asAnnotation, "DA": asOperators, "XFA": leftOut}},
	asAnnotation: {byKey: map[string]excerptRole{
		"Parent": asAnnotation, "Kids": asAnnotation, "Popup": asAnnotation, "IRT": asAnnotation,
		"AP": asContent, "DA": asOperators, "V": asFieldValue, "A": asAction, "AA": asActions, "Dest": asDestination,
		"P": leftOut, "PA": leftOut, "FS": leftOut, "AF": leftOut, "Sound": leftOut, "Movie": leftOut, "3DD": leftOut,
		"RichMediaContent": leftOut, "RichMediaSettings": leftOut,
	}},
	// A value that is a dictionary is a signature, whose references lead to the catalog.
	asFieldValue: {byKey: map[string]excerptRole{"Contents": leftOut, "Reference": asFieldValue, "Data": leftOut}},
	asAction: {others: leftOut, byKey: map[string]excerptRole{
		"S": asIs, "URI": asIs, "N": asIs, "JS": asIs, "F": asFileName, "D": asDestination, "Next": asAction,
	}},
	asActions:  {others: asAction},
	asFileName: {byKey: map[string]excerptRole{"EF": leftOut, "RF": leftOut}},
	asContent:  {others: asContent},
	// Colour spaces all stay, since pictures name them too, and so do properties, which are small.
	asResources: {byKey: map[string]excerptRole{
		"XObject": asXObjectList, "Pattern": asPatternList, "Font": asList, "ExtGState": asList, "Shading": asList,
	}},
}

var (
	streamRoles = entryRoles{byKey: map[string]excerptRole{
		"Resources": asResources, "Length": leftOut, "Metadata": leftOut, "PieceInfo": leftOut, "AF": leftOut,
	}}
	type3Roles    = entryRoles{byKey: map[string]excerptRole{"Resources": asResources, "CharProcs": asContent}}
	softMaskRoles = entryRoles{byKey: map[string]excerptRole{"G": asContent}}
)

// rolesIn returns the roles of the entries of a dictionary that is not a stream's.
func rolesIn(f *object.File, dict object.Dict, role excerptRole) entryRoles {
	if role == asIs && dict["CharProcs"] != nil {
		return type3Roles
	}
	if _, isMask := f.Stream(dict["G"]); role == asIs && isMask {
		return softMaskRoles
	}
	return dictionaryRoles[role]
}

// resourceRole returns the role of an entry in a list of resources.
func resourceRole(f *object.File, list excerptRole, entry object.Object) excerptRole {
	stream, isStream := f.Stream(entry)
	if isStream && (list == asPatternList || list == asXObjectList && f.Name(stream.Dict["Subtype"]) != "Image") {
		return asContent
	}
	return asIs
}
