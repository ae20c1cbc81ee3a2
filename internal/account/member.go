package account

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"
	"golang.org/x/text/unicode/norm"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Role says what a member sees and may do. The permissions in package access give it its meaning.
type Role string

// The roles.
const (
	Admin  Role = "admin"
	Sender Role = "sender"
	Viewer Role = "viewer"
)

// Roles returns every role, in the order in which they are offered.
func Roles() []Role { return []Role{Admin, Sender, Viewer} }

// ParseRole reads a role as it was typed.
func ParseRole(typed string) (Role, error) {
	role := Role(strings.ToLower(strings.TrimSpace(typed)))
	if !slices.Contains(Roles(), role) {
		return "", problem.Invalid(lang.T("member.unknown_role"), "role")
	}
	return role, nil
}

// Person is a member as others are told of them.
type Person struct {
	ID    string `json:"id"`
	Email string `json:"email"`
	Name  string `json:"name,omitempty"`
}

// Member is an address that can log in to an account.
type Member struct {
	Person
	Role    Role      `json:"role"`
	AddedAt time.Time `json:"added_at"`
	// Invited holds until the person has chosen to enter the account.
	Invited bool `json:"invited,omitempty"`
	// SessionEpoch is changed to end the member's sessions and login links.
	SessionEpoch int64 `json:"session_epoch,omitempty"`
}

// Membership is a member with their account.
type Membership struct {
	Account *Account
	Member  *Member
}

// MemberID follows from the address, so someone who is invited again has their documents back.
// That of the first address is the account's own.
func (a *Account) MemberID(email string) string {
	if email == a.Email {
		return a.ID
	}
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte(a.ID+" "+email)).String()
}

// FirstMember is the account's first address as it starts out.
func (a *Account) FirstMember() *Member {
	return &Member{Person: Person{ID: a.ID, Email: a.Email}, Role: Admin, AddedAt: a.CreatedAt}
}

// Contact stands for the account where no member does: as the sender of a key's documents, and for a sender who has left.
func (a *Account) Contact() Person { return cmp.Or(a.SeniorAdmin, a.FirstMember().Person) }

// Title tells the account from a person's other accounts.
func (a *Account) Title() string { return cmp.Or(a.Name, a.Email) }

// MaxName is the most characters in the name of a member or an account.
const MaxName = 100

// CleanName puts a name on one line, without control characters or those that turn the text around it. It can be empty.
func CleanName(typed string) (string, error) {
	visible := strings.Map(func(r rune) rune {
		if !unicode.IsSpace(r) && unicode.In(r, unicode.Cc, unicode.Bidi_Control) || r == '\u200b' || r == '\ufeff' {
			return -1
		}
		return r
	}, typed)
	name := norm.NFC.String(strings.Join(strings.Fields(visible), " "))
	if utf8.RuneCountInString(name) > MaxName {
		return "", problem.Invalid(lang.T("member.name_too_long").With(MaxName), "name")
	}
	if strings.Contains(norm.NFKC.String(name), "@") { // beside the real address, it could pass for that
		return "", problem.Invalid(lang.T("member.name_has_at"), "name")
	}
	return name, nil
}
