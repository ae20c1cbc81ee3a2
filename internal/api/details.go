package api

import "github.com/paraph/paraph/internal/document"

// DetailsIn is what goes with a file. In /send, a member replaces the one that the draft was created with.
type DetailsIn struct {
	Subject  *string           `json:"subject,omitempty" doc:"The subject of the invitation, and the heading of the signing page. At most 255 characters."`
	Message  *string           `json:"message,omitempty" doc:"Plain text for the signers, in the invitation and on the signing page. At most 5,000 characters."`
	Metadata map[string]string `json:"metadata,omitempty" doc:"Your own strings, returned on every read and shown to no signer. At most 50 pairs, with names of 64 characters and values of 500."`
	CC       []string          `json:"cc,omitempty" maxItems:"20" doc:"Addresses that are mailed a link to the sealed PDF on completion."`

	DateFormat document.DateFormat `json:"date_format,omitempty" enum:"iso,dmy,dmy_slash,mdy,long" set:"DateFormat" doc:"How dates are drawn: 2027-03-02, 02.03.2027, 02/03/2027, 03/02/2027, or with the month's name in the signer's language. If absent: the draft's, or iso."`
}

func (in DetailsIn) spec() document.DetailsSpec { return document.DetailsSpec(in) }
