package document

// Form is a PDF's own form, or the forms of several files that were joined.
type Form struct {
	// Boxes counts the places to fill.
	Boxes int `json:"boxes"`
	// Fields has one entry for each. It is empty if the form is too large to become fields.
	Fields []FormField `json:"fields,omitempty"`
	// ShownSHA256 and BlankSHA256 name the working file with the form's values and the one without, if these differ.
	ShownSHA256 string `json:"shown_sha256,omitempty"`
	BlankSHA256 string `json:"blank_sha256,omitempty"`
}

// FormField is one box of a form. Those with the same name share their value.
type FormField struct {
	Name string `json:"name"`
	// FullName is the file's own name for the field, if that is too long.
	FullName string    `json:"full_name,omitempty"`
	Label    string    `json:"label,omitempty"`
	Type     FieldType `json:"type"`
	Box
	// Text is what the box shows, or the Option of the button that is on in its group.
	Text       string   `json:"text,omitempty"`
	Option     string   `json:"option,omitempty"`
	Options    []string `json:"options,omitempty"`
	MaxLength  int      `json:"max_length,omitempty"`
	Required   bool     `json:"required,omitempty"`
	ReadOnly   bool     `json:"read_only,omitempty"`
	SingleLine bool     `json:"single_line,omitempty"`
	Comb       int      `json:"comb,omitempty"`
	Align      string   `json:"align,omitempty"`
	FontSize   float64  `json:"font_size,omitempty"`
	// Fixed means that the page keeps what the box shows, so that it cannot become a field.
	Fixed bool `json:"fixed,omitempty"`
}
