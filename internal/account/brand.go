package account

// Brand is what an account has chosen in place of the stack's look. Each empty member leaves the stack's.
type Brand struct {
	// Color is written as #rrggbb.
	Color string `json:"color,omitempty"`
	Logo  Logo   `json:"logo,omitzero"`
	// EmbedOrigins may show the account's signing pages in a frame. They are written as browsers write them.
	EmbedOrigins []string `json:"embed_origins,omitempty"`
}

// Logo describes a PNG file in the files bucket, which is named by its hash.
type Logo struct {
	SHA256 string `json:"sha256"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}
