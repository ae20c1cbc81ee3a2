package main

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/topology"
)

func TestEveryFunctionIsDeployedAndNoOther(t *testing.T) {
	for _, f := range topology.Functions() {
		function := deployed.function(t, f.Name)
		function.has(t, map[string]any{
			"Architectures": []string{"arm64"},
			"MemorySize":    f.MemoryMB,
			"Timeout":       f.Timeout.Seconds(),

			"ReservedConcurrentExecutions": nil,
		})
		if got := function.Metadata["program"]; got != string(f.Program) {
			t.Errorf("%s runs %v, want %s", f.Name, got, f.Program)
		}
	}
	if got, want := len(deployed.all("Lambda::Function")), len(topology.Functions()); got != want {
		t.Errorf("%d functions are deployed, want %d", got, want)
	}
}

func settingsOf(t *testing.T, function string) settings.Settings {
	t.Helper()
	environment := map[string]string{}
	for name, value := range deployed.function(t, function).at("Environment/Variables").(map[string]any) {
		environment[name] = value.(string)
	}
	s, err := settings.Parse(environment)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEveryFunctionGetsEverySetting(t *testing.T) {
	for _, f := range topology.Functions() {
		function := deployed.function(t, f.Name)
		function.has(t, map[string]any{"Environment/Variables/PARAPH_FUNCTION": f.Name})
		for field := range reflect.TypeFor[settings.Settings]().Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("env"), ",")
			// On AWS, the switch for SAM would cut downloads off at 6 MB.
			want := field.Name != "Buffered"
			if set := function.at("Environment/Variables/"+name) != nil; set != want {
				t.Errorf("%s gets %s: %t, want %t", f.Name, name, set, want)
			}
		}
	}
}

func TestSettingsNameTheDeployedResources(t *testing.T) {
	api := deployed.one(t, "ApiGateway::RestApi", "Name", "acme")
	stage := deployed.one(t, "ApiGateway::Stage", "RestApiId", api.ref())
	machine := deployed.all("StepFunctions::StateMachine")[0]
	keyARN := func(alias string) string {
		return deployed.one(t, "KMS::Alias", "AliasName", "alias/acme-"+alias).at("TargetKeyId").(string)
	}
	for _, f := range topology.Functions() {
		got := settingsOf(t, f.Name)
		want := got
		want.Stack = testConfig.Name
		want.BaseURL = "https://" + api.ref() + ".execute-api.eu-central-1.amazonaws.com/" + stage.at("StageName").(string)
		want.Table = deployed.all("DynamoDB::Table")[0].ref()
		want.FilesBucket = deployed.bucket(t, "files").ref()
		want.ArchiveBucket = deployed.bucket(t, "archive").ref()
		want.Bus = deployed.all("Events::EventBus")[0].ref()
		want.StateMachineARN = "arn:aws:states:eu-central-1:000000000000:stateMachine:" + machine.at("StateMachineName").(string)
		want.QueueURLPrefix = "https://sqs.eu-central-1.amazonaws.com/000000000000/acme-"
		want.SealSecretPrefix = testConfig.Name + "-seal/"
		want.TimestampURL, want.SealLevel = testConfig.TimestampURL, testConfig.SealLevel
		want.SecretID = deployed.all("SecretsManager::Secret")[0].ref()
		want.LiveKeyID, want.TestKeyID = keyARN("seal-live"), keyARN("seal-test")
		want.Prefix, want.Language = testConfig.Prefix, testConfig.Language
		want.MailFrom, want.ClamdAddress = testConfig.MailFrom, testConfig.ClamdAddress
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s has\n%+v, want\n%+v", f.Name, got, want)
		}
	}
}

// permissions returns the resources on which a role allows each action.
func permissions(t *testing.T, roleARN any) map[string][]string {
	t.Helper()
	return deployed.permissions(t, roleARN)
}

func (a *assembly) permissions(t *testing.T, roleARN any) map[string][]string {
	t.Helper()
	roles := a.all("IAM::Role")
	role := roles[slices.IndexFunc(roles, func(r *resource) bool { return r.arn() == roleARN })]
	role.has(t, map[string]any{"ManagedPolicyArns": nil, "Policies/1": nil})

	allowed := map[string][]string{}
	for _, statement := range list(role.at("Policies/0/PolicyDocument/Statement")) {
		for _, action := range texts(at(statement, "Action")) {
			allowed[action] = sortedSet(append(allowed[action], texts(at(statement, "Resource"))...))
		}
	}
	return allowed
}

func sortedSet(items []string) []string {
	slices.Sort(items)
	return slices.Compact(items)
}

func TestRolesAllowTheGrantedActionsAndNothingMore(t *testing.T) {
	for _, f := range topology.Functions() {
		want := []string{"logs:CreateLogStream", "logs:PutLogEvents"}
		if f.Queue != nil {
			want = append(want, readsOwnQueue...)
		}
		for _, grant := range f.Grants {
			want = append(want, grant.Actions...)
		}
		want = sortedSet(want)

		allowed := permissions(t, deployed.function(t, f.Name).at("Role"))
		if got := slices.Sorted(maps.Keys(allowed)); !slices.Equal(got, want) {
			t.Errorf("%s may %v, want %v", f.Name, got, want)
		}
		for action, resources := range allowed {
			if len(resources) == 0 || slices.Contains(resources, "*") {
				t.Errorf("%s may %s on %v", f.Name, action, resources)
			}
		}
	}
	if attached := deployed.all("IAM::Policy"); len(attached) > 0 {
		t.Errorf("%s adds to a role", attached[0].id)
	}
}

func TestObjectGrantsEndAtTheirPrefixes(t *testing.T) {
	files, archive := deployed.bucket(t, "files").arn(), deployed.bucket(t, "archive").arn()
	for _, f := range topology.Functions() {
		want := map[string][]string{}
		for _, grant := range f.Grants {
			for _, action := range grant.Actions {
				if grant.Resource == topology.SealedObjects {
					want[action] = append(want[action], archive+"/"+topology.SealedPrefix+"*")
				}
				if grant.Resource == topology.FileObjects {
					for _, prefix := range grant.Names {
						want[action] = append(want[action], files+"/"+prefix+"*")
					}
				}
			}
		}
		allowed := permissions(t, deployed.function(t, f.Name).at("Role"))
		for action, resources := range want {
			if !slices.Equal(allowed[action], sortedSet(resources)) {
				t.Errorf("%s may %s on %v, want %v", f.Name, action, allowed[action], sortedSet(resources))
			}
		}
	}
}

func TestOnlyTheMailFunctionReadsTheSMTPPassword(t *testing.T) {
	for _, f := range topology.Functions() {
		readable := permissions(t, deployed.function(t, f.Name).at("Role"))["secretsmanager:GetSecretValue"]
		if slices.Contains(readable, testConfig.SMTPSecretARN) != (f.Name == topology.Mail) {
			t.Errorf("%s may read %v", f.Name, readable)
		}
	}
}

func TestOnlyTheDashboardReadsTheClientSecret(t *testing.T) {
	for _, f := range topology.Functions() {
		readable := permissions(t, deployed.function(t, f.Name).at("Role"))["secretsmanager:GetSecretValue"]
		if slices.Contains(readable, testConfig.OIDCSecretARN) != (f.Name == topology.Dashboard) {
			t.Errorf("%s may read %v", f.Name, readable)
		}
	}
}

func TestMailIsSentOnlyFromTheConfiguredAddress(t *testing.T) {
	found := false
	for _, role := range deployed.all("IAM::Role") {
		for _, statement := range list(role.at("Policies/0/PolicyDocument/Statement")) {
			if slices.Contains(texts(at(statement, "Action")), "ses:SendEmail") {
				found = true
				if got := at(statement, "Condition/StringEquals/ses:FromAddress"); got != "sign@example.com" {
					t.Errorf("%s may send from %v", role.id, got)
				}
			}
		}
	}
	if !found {
		t.Error("no role may send mail")
	}
}

func TestAGrantThatNamesNothingStopsTheSynthesis(t *testing.T) {
	for cause, grant := range map[string]topology.Grant{
		`"nobody" has no queue`: {Resource: topology.Queues, Names: []string{"nobody"}, Actions: []string{"sqs:SendMessage"}},
		`resource "topic"`:      {Resource: "topic", Actions: []string{"sns:Publish"}},
	} {
		functions := topology.Functions()
		functions[0].Grants = []topology.Grant{grant}
		if _, err := assemble(functions); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error with %s", err, cause)
		}
	}
}

func TestAMissingProgramSaysHowToBuildIt(t *testing.T) {
	err := synthesise(deployment{config: defaultConfig, functions: topology.Functions(), programs: t.TempDir()}, t.TempDir())
	if err == nil || !strings.Contains(err.Error(), "make build") {
		t.Errorf("got %v", err)
	}
}
