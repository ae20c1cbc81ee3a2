package signing

import "github.com/paraph/paraph/internal/document"

// SurelyDrawable is a regular expression, in Go and JavaScript, for text that CheckTyped need not be asked about.
const SurelyDrawable = `^[\n -~¡-¬®-ſ]*$`

// CheckTyped refuses the characters that Sign would refuse in one of the signer's fields, while they can still be changed at ease.
func (s *Service) CheckTyped(v *Visit, fieldID, typed string) error {
	if v.Signer == nil {
		return errReadOnly
	}
	field, mark, err := v.Document.CleanMark(v.Signer.ID, document.Mark{FieldID: fieldID, Text: typed})
	if err != nil {
		return err
	}
	return s.checkText(field.Type, mark.Text)
}
