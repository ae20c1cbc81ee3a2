// Package services gives the use cases that several programs share their stores and settings. It calls nothing.
package services

import (
	"fmt"
	"sync"

	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/app/endpoints"
	"github.com/paraph/paraph/internal/app/keys"
	"github.com/paraph/paraph/internal/app/login"
	"github.com/paraph/paraph/internal/app/loginmail"
	"github.com/paraph/paraph/internal/app/members"
	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/program/backend"
	"github.com/paraph/paraph/internal/remote/post"
	"github.com/paraph/paraph/internal/render/entry"
)

// Documents returns the use cases of documents.
func Documents(b *backend.Backend) *documents.Service { return documentsWith(b, lazyFonts(b)) }

// Templates returns the use cases of templates.
func Templates(b *backend.Backend) *templates.Service {
	fonts := lazyFonts(b)
	return templates.New(b.Store, b.Files, documentsWith(b, fonts), entry.Typesetter(fonts), sync.OnceValue(b.Queues), b.Now)
}

func lazyFonts(b *backend.Backend) func() (*text.Fonts, error) {
	return sync.OnceValues(func() (*text.Fonts, error) { return text.Load(b.Settings.FontDirectory) })
}

func documentsWith(b *backend.Backend, fonts func() (*text.Fonts, error)) *documents.Service {
	return documents.New(b.Store, b.Files, b.Links, sealkey.New(b.AWS, b.Settings, b.Now), fonts,
		documents.Site{VerifyURL: b.Settings.VerifyURL(), Language: lang.Language(b.Settings.Language), Brands: Brands(b)}, b.Now)
}

// Endpoints returns the use cases of webhook endpoints, which admit the URLs that the guard does.
func Endpoints(b *backend.Backend, guard post.Guard) *endpoints.Service {
	queues := sync.OnceValue(b.Queues)
	return endpoints.New(b.Store, b.Keyring, queues, guard, b.Settings.Prefix, b.Now)
}

// Keys returns the use cases of API keys.
func Keys(b *backend.Backend) *keys.Service {
	return keys.New(b.Store, b.Settings.Prefix, b.Settings.RateScale, b.Now)
}

// Logins returns the use cases of login links and sessions.
func Logins(b *backend.Backend) *login.Service {
	return login.New(b.Store, b.Keyring, LoginMails(b).Queue, b.Settings, b.Now)
}

// Members returns the use cases for an account's members.
func Members(b *backend.Backend) *members.Service { return members.New(b.Store, LoginMails(b), b.Now) }

// LoginMails returns what queues the mail with a login link.
func LoginMails(b *backend.Backend) *loginmail.Service {
	return loginmail.New(b.Store, b.Keyring, b.Queues)
}

// Signing returns the signer's use cases.
func Signing(b *backend.Backend) (*signing.Service, error) {
	fonts, err := text.Load(b.Settings.FontDirectory)
	if err != nil {
		return nil, fmt.Errorf("loading the fonts: %w", err)
	}
	return signing.New(b.Store, b.Files, b.Keyring, b.Links, fonts, b.Now), nil
}
