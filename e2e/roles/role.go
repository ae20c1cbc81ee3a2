// Package roles holds the AWS calls that a function makes against what its role allows.
//
// Of gives a function's permissions. The end-to-end tests fail on a call outside them, and a test in infra/
// fails unless they are exactly those of the synthesised role. Neither needs the other to have run.
package roles

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/topology"
)

// Access is an IAM action on a resource. A resource is named as a call names it, such as "bucket NAME/KEY".
// In a permission, * and ? match as they do in IAM.
type Access struct{ Action, Resource string }

func (a Access) String() string { return a.Action + " on " + a.Resource }

// IsWildcard reports whether a permission covers more than one action or resource.
func (a Access) IsWildcard() bool { return strings.ContainsAny(a.Action+a.Resource, "*?") }

// Role maps each permission to the reason that its grant states for a wildcard.
type Role map[Access]string

// Of returns what a function's grants allow in a stack with these settings.
func Of(f topology.Function, s settings.Settings) (Role, error) {
	role := Role{}
	for _, grant := range f.Grants {
		resources, err := resourcesOf(grant, s)
		if err != nil {
			return nil, err
		}
		for _, action := range grant.Actions {
			for _, resource := range resources {
				permission := Access{action, resource}
				if permission.IsWildcard() && grant.WhyWildcard == "" {
					return nil, fmt.Errorf("%s is granted %s, and no reason is stated for the wildcard", f.Name, permission)
				}
				role[permission] = grant.WhyWildcard
			}
		}
	}
	return role, nil
}

func resourcesOf(grant topology.Grant, s settings.Settings) ([]string, error) {
	switch grant.Resource {
	case topology.Table:
		resources := []string{table(s.Table, "")}
		for _, index := range topology.Indexes() {
			resources = append(resources, table(s.Table, index.Name))
		}
		return resources, nil
	case topology.FilesBucket:
		return []string{bucket(s.FilesBucket)}, nil
	case topology.FileObjects:
		return each(grant.Names, func(prefix string) string { return object(s.FilesBucket, prefix+"*") }), nil
	case topology.ArchiveBucket:
		return []string{bucket(s.ArchiveBucket)}, nil
	case topology.SealedObjects:
		return []string{object(s.ArchiveBucket, topology.SealedPrefix+"*")}, nil
	case topology.Bus:
		return []string{"bus " + s.Bus}, nil
	case topology.Queues:
		return each(grant.Names, func(name string) string { return "queue " + s.QueueURLPrefix + name }), nil
	case topology.DeadLetters:
		return each(topology.QueueNames(), func(name string) string { return "queue " + s.QueueURLPrefix + name + topology.DeadLetterSuffix }), nil
	case topology.StateMachine:
		return []string{s.StateMachineARN}, nil
	case topology.Executions:
		return []string{strings.Replace(s.StateMachineARN, ":stateMachine:", ":execution:", 1) + ":*"}, nil
	case topology.Secret:
		return []string{Secret(s.SecretID)}, nil
	case topology.SealKeys:
		return []string{"key " + s.LiveKeyID, "key " + s.TestKeyID}, nil
	case topology.SealSecrets:
		return []string{Secret(s.SealSecretPrefix + "*")}, nil
	case topology.MailIdentity:
		return append(ifSet(s.MailConfigurationSet, "configuration-set/"+s.MailConfigurationSet), "identity/*"), nil
	case topology.SMTPSecret:
		return ifSet(s.SMTPSecretID, Secret(s.SMTPSecretID)), nil
	case topology.OIDCSecret:
		return ifSet(s.OIDCSecretID, Secret(s.OIDCSecretID)), nil
	default:
		return nil, fmt.Errorf("e2e/roles does not know the resource %q", grant.Resource)
	}
}

func each(names []string, resource func(string) string) (resources []string) {
	for _, name := range names {
		resources = append(resources, resource(name))
	}
	return resources
}

func ifSet(setting, resource string) []string {
	if setting == "" {
		return nil
	}
	return []string{resource}
}

func table(name, index string) string {
	if index == "" {
		return "table " + name
	}
	return "table " + name + "/index/" + index
}

func bucket(name string) string      { return "bucket " + name }
func object(name, key string) string { return bucket(name) + "/" + key }

// Secret names a secret, given its name or its ARN.
func Secret(id string) string {
	if _, name, isARN := strings.Cut(id, ":secret:"); isARN {
		return "secret " + name
	}
	return "secret " + id
}

// permissionFor returns a permission that covers the access, if there is one.
func (r Role) permissionFor(a Access) (Access, bool) {
	for permission := range r {
		if matches(permission.Action, a.Action) && matches(permission.Resource, a.Resource) {
			return permission, true
		}
	}
	return Access{}, false
}

var wildcards = strings.NewReplacer(`\*`, ".*", `\?`, ".")

func matches(pattern, text string) bool {
	if !strings.ContainsAny(pattern, "*?") {
		return pattern == text
	}
	return regexp.MustCompile("^(?s:" + wildcards.Replace(regexp.QuoteMeta(pattern)) + ")$").MatchString(text)
}

// Differences describes how a deployed role departs from this one. It is empty if they are the same.
func (r Role) Differences(deployed []Access) (differences []string) {
	for _, permission := range deployed {
		if _, granted := r[permission]; !granted {
			differences = append(differences, "allows "+permission.String()+", which no grant declares")
		}
	}
	for permission := range r {
		if !slices.Contains(deployed, permission) {
			differences = append(differences, "lacks "+permission.String())
		}
	}
	slices.Sort(differences)
	return differences
}
