package members

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/admin"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/web/dashboard"
)

// thing is what a path names: its id, and those of its parts.
type thing struct{ id, signer, field, delivery string }

var wildcard = regexp.MustCompile(`\{\w+\}`)

func (th thing) fill(path string) string {
	return wildcard.ReplaceAllStringFunc(path, func(name string) string {
		parts := map[string]string{"signer": th.signer, "field": th.field, "delivery": th.delivery, "page": "1?width=800", "use": "key"}
		return cmp.Or(parts[strings.TrimSuffix(strings.Trim(name, "{}"), "_id")], th.id)
	})
}

// belongings makes one of each thing that a member can have.
func belongings(m member) map[string]thing {
	c := m.company
	of := func(d *rig.Document) thing {
		return thing{id: d.ID, signer: d.Signer(0, "id"), field: c.Live.Get(d.Path + "/signature-fields").Text("0.id")}
	}
	draft, sealed := m.draft("lease.pdf"), m.send(m.draft("lease.pdf", rig.Field("attachment", 1, 72, 100)))
	link, fields := sealed.Link(0), c.Live.Get(sealed.Path+"/signature-fields")
	link.Attach(fields.Text("0.id"), "id.pdf", pdftest.Simple(1))
	link.SubmitWhenScanned(rig.J{"consent": true, "fields": []rig.J{{"id": fields.Text("1.id"), "text": "Ada"}}}).Expect(http.StatusOK)
	template := m.template(draft)
	batch := c.batchAs(m.caller(), template)
	all := map[string]thing{
		"draft": of(draft), "pending": of(m.send(m.draft("lease.pdf"))), "sealed": of(sealed), "template": {id: template.ID}, "batch": {id: batch.ID},
		"from batch": {id: batch.Await("completed").Text("rows.0.document_id")},
	}
	sealed.Sealed()
	return all
}

// accountsOwn makes one of each thing that belongs to no member.
func accountsOwn(c company) map[string]thing {
	webhook := c.Live.Webhook(rig.NewReceiver(c.t).URL)
	_, key, err := c.stack.Admin().CreateKey(c.t.Context(), admin.KeyRequest{Email: c.Email, Mode: account.Live})
	rig.Must(c.t, err)
	return map[string]thing{"webhook": {id: webhook.ID, delivery: webhook.Ping()}, "key": {id: key.ID}, "member": {id: c.hire(account.Viewer).id}}
}

// trial is one role on what is its own or a colleague's.
type trial struct {
	name   string
	member member
	user   *rig.DashboardUser
	things map[string]thing
	own    bool
	want   func(rule) int
}

func TestEveryRouteAsEachRole(t *testing.T) {
	t.Parallel()
	checkTablesAreComplete(t)
	c := newCompany(t, rig.Shared(t))
	// The viewer was a sender, and so has things of their own.
	boss, sender, viewer, colleague := c.hire(account.Admin), c.hire(account.Sender), c.hire(account.Sender), c.hire(account.Sender)
	bosses, senders, viewers, colleagues := belongings(boss), belongings(sender), belongings(viewer), belongings(colleague)
	c.add(viewer.email, account.Viewer)
	maps.Copy(colleagues, accountsOwn(c))
	trials := []trial{
		{"a viewer on their own", viewer, viewer.logIn(), viewers, true, func(r rule) int { return r.viewer }},
		{"a viewer", viewer, viewer.logIn(), colleagues, false, func(r rule) int { return r.viewer }},
		{"a sender on their own", sender, sender.logIn(), senders, true, func(r rule) int { return r.senderOwn }},
		{"a sender", sender, sender.logIn(), colleagues, false, func(r rule) int { return r.senderColleague }},
		{"an admin on their own", boss, boss.logIn(), bosses, true, func(rule) int { return 0 }},
		{"an admin", boss, boss.logIn(), colleagues, false, func(rule) int { return 0 }},
	}
	checkLists(c, trials)

	before := state(c, viewers, senders, colleagues)
	tryPages(c, trials, true)
	if after := state(c, viewers, senders, colleagues); !maps.Equal(before, after) {
		t.Errorf("refused requests have changed\n%v\nto\n%v", before, after)
	}
	tryPages(c, trials, false)

	maps.Copy(viewers, accountsOwn(c))
	tryOperations(c, trials, viewers)
}

func checkTablesAreComplete(t *testing.T) {
	var served, listed []string
	for _, f := range topology.APIFunctions() {
		served = append(served, f.Name)
	}
	for _, group := range operations {
		listed = append(listed, strings.Fields(group.names)...)
	}
	for _, p := range pages {
		listed = append(listed, p.pattern)
	}
	served = append(served, dashboard.Routes()...)
	for _, route := range served {
		if !slices.Contains(listed, route) {
			t.Errorf("%q has no row in routes_test.go: say there what each role may do with it", route)
		}
	}
	for _, route := range listed {
		if !slices.Contains(served, route) {
			t.Errorf("%q has a row in routes_test.go, and is not served", route)
		}
	}
}

// checkLists looks for each thing in the list that would show it, and among the results of a search.
func checkLists(c company, trials []trial) {
	for _, tr := range trials {
		documents := []string{"draft", "pending", "sealed", "from batch"}
		for path, kinds := range map[string][]string{
			"/app/documents": documents, "/app/documents?q=lease": documents, "/app/documents?status=pending": {"pending", "from batch"},
			"/app/templates": {"template"}, "/app/templates/" + tr.things["template"].id + "/batches": {"batch"},
		} {
			for _, kind := range kinds {
				shown := func(u *rig.DashboardUser) bool { return strings.Contains(string(u.Get(path).Body), tr.things[kind].id) }
				// Once an admin finds it, the indexes have it.
				rig.Eventually(c.t, "the "+kind+" at "+path, func() bool { return shown(trials[len(trials)-1].user) })
				want := kind == "template" || tr.want(reads) == 0
				if kind == "batch" && tr.want(sends) != 0 {
					continue // its list is beside the form that starts one
				}
				if want {
					rig.Eventually(c.t, tr.name+" finds the "+kind+" at "+path, func() bool { return shown(tr.user) })
				} else if shown(tr.user) {
					c.t.Errorf("%s finds a colleague's %s at %s", tr.name, kind, path)
				}
			}
		}
	}
}

// state is what the key and the operator read of some things and of the account.
func state(c company, all ...map[string]thing) map[string]string {
	members, err := c.stack.Admin().Members(c.t.Context(), c.Email)
	rig.Must(c.t, err)
	keys, err := c.stack.Admin().Keys(c.t.Context(), c.Email)
	rig.Must(c.t, err)
	read := map[string]string{"members": fmt.Sprint(members), "keys": fmt.Sprint(keys)}
	for _, things := range all {
		for kind, paths := range map[string]string{
			"draft": "/documents/%s", "pending": "/documents/%s/signers", "sealed": "/documents/%s/signers", "template": "/templates/%s /templates/%s/link",
		} {
			for path := range strings.FieldsSeq(strings.ReplaceAll(paths, "%s", things[kind].id)) {
				read[path] = string(c.Live.Get(path).Expect(http.StatusOK).Body)
			}
		}
		for _, kind := range []string{"pending", "sealed"} {
			read[things[kind].id] = c.Live.Get("/documents/" + things[kind].id).Text("status")
		}
	}
	return read
}

// tryPages makes either the requests that must be refused, or those that must not.
func tryPages(c company, trials []trial, refused bool) {
	for _, p := range pages {
		for _, tr := range trials {
			th, has := tr.things[p.on]
			want := tr.want(p.rule)
			if p.beforeLogin || !has && tr.own || refused != (want != 0) {
				continue
			}
			user := tr.user
			if p.endsSession {
				user = tr.member.logIn()
			}
			method, path, _ := strings.Cut(p.pattern, " ")
			var r *rig.Response
			if p.json != nil {
				r = postJSON(c.t, c.stack, user, th.fill(path), p.json)
			} else {
				r = user.Do(method, th.fill(path), p.form)
			}
			sentToLogin := !p.endsSession && strings.Contains(r.Header.Get("Location"), "/app/login")
			if refused && r.Status != want || !refused && (keptOut(r) || sentToLogin) {
				c.t.Errorf("%s: %s answers %d, want %s", tr.name, p.pattern, r.Status, cmp.Or(http.StatusText(want), "to be let in"))
			}
		}
	}
}

// keptOut is false for the refusal of a body or of a state, which only someone who is let in gets.
func keptOut(r *rig.Response) bool {
	return r.Status >= http.StatusInternalServerError || slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, r.Status)
}

func tryOperations(c company, trials []trial, things map[string]thing) {
	for _, group := range operations {
		for name := range strings.FieldsSeq(group.names) {
			f, served := topology.Find(name)
			if !served || group.on == needsNoKey {
				continue
			}
			th := cmp.Or(things[group.on], things["pending"])
			method, path := f.Routes[0].Method, th.fill(strings.TrimPrefix(f.Routes[0].Path, topology.APIPrefix))
			for _, tr := range trials {
				c.stack.Caller("").Do(method, path, nil, "Cookie", cookiesOf(tr.user)).Expect(http.StatusUnauthorized)
			}
			if r := c.Live.Do(method, path, nil, "Idempotency-Key", uuid.NewString()); keptOut(r) != (group.on == onTestDocument) {
				c.t.Errorf("the key: %s answers %d", name, r.Status)
			}
		}
	}
}
