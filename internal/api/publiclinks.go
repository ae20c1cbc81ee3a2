package api

import (
	"net/http"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/document"
)

// PublicLinkIn is what every document from a public link gets.
type PublicLinkIn struct {
	Signers   []TemplateSignerIn `json:"signers,omitempty" maxItems:"49" doc:"One for each role but the first, which is the visitor's."`
	Variables map[string]string  `json:"variables,omitempty" doc:"The text for each of the template's variables, by name."`
}

// PublicLinkOut is a template's public link.
type PublicLinkOut struct {
	URL       string                `json:"url" format:"uri" doc:"A page that asks for a name and an address. It also takes them as JSON, by POST." example:"https://sign.example.com/public/C5waUnweTQudVT8fbyqOEMKk5vgbPU9XmmyOCy1PaoE"`
	Signers   []PublicLinkSignerOut `json:"signers" nullable:"false" doc:"The person in each role but the first."`
	Variables map[string]string     `json:"variables"`
	CreatedAt string                `json:"created_at" format:"date-time" example:"2026-03-02T09:15:00.000000+00:00"`
}

// PublicLinkSignerOut is someone who takes the same role in every document from a link.
type PublicLinkSignerOut struct {
	Role  string  `json:"role" example:"Seller"`
	Email string  `json:"email" example:"seller@example.com"`
	Name  *string `json:"name" example:"Seller"`
}

func publicLinkOperations() []operation {
	return []operation{
		define(about{
			name: "create-public-link", summary: "Give a template a public link", needs: access.WriteAndSend, statuses: []int{http.StatusCreated},
			description: "Anyone with the link can take the first role, once they have proved their address by mail. " +
				"If the template has a link, that gets the new signers and variables and keeps its URL.",
			refusals: unsendableTemplate,
		}, createPublicLink, showPublicLink),
		define(about{
			name: "get-public-link", summary: "Read a template's public link", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
			description: "404 if it has none.",
		}, getTemplate, showPublicLink),
		define(about{
			name: "delete-public-link", summary: "Delete a template's public link", needs: access.WriteDocuments, statuses: []int{http.StatusNoContent},
			description: "The links that it has mailed end too. Its documents stay as they are.",
		}, deletePublicLink, noContent),
	}
}

func createPublicLink(c *call, in PublicLinkIn) (document.Template, error) {
	return c.PublicLinks.Set(c.ctx, c.by, c.templateID(), each(in.Signers, TemplateSignerIn.person), in.Variables)
}

func deletePublicLink(c *call, _ nothing) (nothing, error) {
	return nothing{}, c.PublicLinks.End(c.ctx, c.by, c.templateID())
}

func showPublicLink(c *call, t document.Template, _ *reply) (PublicLinkOut, error) {
	link, err := c.PublicLinks.Of(c.by, t)
	out := PublicLinkOut{
		URL: link.URL, Variables: link.Variables, CreatedAt: timestamp(link.CreatedAt),
		Signers: each(link.Signers, func(s document.RoleSigner) PublicLinkSignerOut {
			return PublicLinkSignerOut{Role: s.Role, Email: s.Email, Name: orNull(s.Name)}
		}),
	}
	if out.Variables == nil {
		out.Variables = map[string]string{}
	}
	return out, err
}
