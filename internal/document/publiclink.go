package document

import (
	"cmp"
	"encoding/base64"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// PublicTokenLength is the number of characters in the last part of a public link's URL.
const PublicTokenLength = 43

// ErrNoPublicLink is the answer for a template without one.
var ErrNoPublicLink = problem.New(problem.NotFound, "public_link.none")

var errLinkWouldBreak = problem.New(problem.Conflict, "public_link.would_break")

// PublicLink lets anyone ask for a document from a template, and take its first role.
type PublicLink struct {
	ID string `json:"id"`
	Owner
	CreatedAt time.Time `json:"created_at"`
	// Signers has the person in each role after the first, in order. They name no role, so that roles can be renamed.
	Signers   []RoleSigner `json:"signers,omitempty"`
	Variables Variables    `json:"variables,omitempty"`
}

// Token is no secret, and does not depend on one: a link that is printed outlasts a rotation of the server secret.
func (l *PublicLink) Token(templateID string) string {
	template, link := uuid.MustParse(templateID), uuid.MustParse(l.ID)
	return base64.RawURLEncoding.EncodeToString(slices.Concat(template[:], link[:]))
}

// ReadPublicToken is the reverse of Token.
func ReadPublicToken(token string) (templateID, linkID string, ok bool) {
	raw, err := base64.RawURLEncoding.Strict().DecodeString(token)
	if err != nil || len(token) != PublicTokenLength || len(raw) != 2*len(uuid.Nil) {
		return "", "", false
	}
	return uuid.UUID(raw[:len(uuid.Nil)]).String(), uuid.UUID(raw[len(uuid.Nil):]).String(), true
}

// PublicTitle is what a visitor is told that they will sign.
func (d *Document) PublicTitle() string {
	if d.IsTemplate() {
		return cmp.Or(d.Subject, d.Reuse.Name)
	}
	return cmp.Or(d.Subject, d.Filename)
}

// SetPublicLink gives the template a link, or gives the one that it has other people and variables. check refuses a use that could not be sent.
func (t Template) SetPublicLink(owner Owner, others []RoleSigner, variables Variables, check func(Use) error, now time.Time) ([]Event, error) {
	for i, person := range others {
		if t.RoleIndex(person.Role) == 0 || len(t.Signers) == 1 {
			return nil, problem.Invalid(lang.T("public_link.first_role").With(t.Signers[0].Name), "signers", i, "role")
		}
	}
	if err := check(t.useWith(AnyVisitor, others, variables)); err != nil {
		return nil, err
	}
	link := cmp.Or(t.Reuse.Link, &PublicLink{ID: uuid.NewString(), CreatedAt: now})
	link.Owner, link.Variables, link.Signers = owner, variables, make([]RoleSigner, len(others))
	for _, person := range others {
		place := t.RoleIndex(person.Role) - 1
		person.Role = ""
		link.Signers[place] = person
	}
	t.Reuse.Link = link
	return happened(DraftTyped, ""), t.checkRoom()
}

// EndPublicLink removes the template's link. A later one has another URL.
func (t Template) EndPublicLink() ([]Event, error) {
	if t.Reuse.Link == nil {
		return nil, ErrNoPublicLink
	}
	t.Reuse.Link = nil
	return happened(DraftTyped, ""), nil
}

// LinkSigners returns the people of the template's link, with their roles.
func (t Template) LinkSigners() []RoleSigner {
	people := slices.Clone(t.Reuse.Link.Signers)
	for i := range people {
		people[i].Role = t.Signers[i+1].Name
	}
	return people
}

// VisitorUse returns the use that a visitor of the template's link asks for.
func (t Template) VisitorUse(v Visitor) Use {
	return t.useWith(v, t.LinkSigners(), t.Reuse.Link.Variables)
}

// useWith puts the visitor last, so that a refusal names the others by their own places.
// A visitor cannot forward, which would let them have mail sent to an address that nobody has proved.
func (t Template) useWith(v Visitor, others []RoleSigner, variables Variables) Use {
	first := t.Signers[0]
	visitor := RoleSigner{Role: first.Name, Email: v.Email, Name: v.Name, Delivery: ByEmail, NoForwarding: true}
	visitor.Language = cmp.Or(first.Language, v.Language)
	return Use{Signers: append(slices.Clone(others), visitor), Variables: variables}
}

// GuardPublicLink comes before a change, and returns the check to make after it. While there is a link, the template
// keeps its variables and the order of its roles: the link has a value and a person for each, and must not get them mixed up.
func (t Template) GuardPublicLink() func() error {
	ids := func() (all []string) {
		for _, s := range t.Signers {
			all = append(all, s.ID)
		}
		return all
	}
	oldIDs, oldRoles, oldVariables := ids(), t.Roles(), t.VariableNames()
	return func() error {
		if !t.IsTemplate() || t.Reuse.Link == nil {
			return nil
		}
		oneRole := len(oldIDs) == 1 && len(t.Signers) == 1
		sameRoles := oneRole || slices.Equal(oldIDs, ids()) || slices.EqualFunc(oldRoles, t.Roles(), sameName)
		if !sameRoles || !slices.EqualFunc(oldVariables, t.VariableNames(), sameName) {
			return errLinkWouldBreak
		}
		return nil
	}
}

// VisitorApproves reports whether the role that a public link's visitor takes is an approver's.
func (d *Document) VisitorApproves() bool { return len(d.Signers) > 0 && d.Signers[0].Approves() }
