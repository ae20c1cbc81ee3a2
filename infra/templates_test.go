package main

import (
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/aws/aws-cdk-go/awscdk/v2/assertions"
	"github.com/aws/jsii-runtime-go"

	"github.com/paraph/paraph/internal/topology"
)

var testConfig = config{
	Name: "acme", MailFrom: "Contracts <sign@example.com>", Prefix: "acme", Language: "de", ClamdAddress: "127.0.0.1:3310",
	MailConfigurationSet: "acme-mail", SMTPURL: "smtp://sign@127.0.0.1",
	SMTPSecretARN: "arn:aws:secretsmanager:eu-central-1:000000000000:secret:smtp-AbCdEf",
	TimestampURL:  "https://timestamps.example.com", SealLevel: "B-LTA",
	OIDCIssuer: "https://id.example.com", OIDCClientID: "paraph", OIDCRequired: true,
	OIDCSecretARN: "arn:aws:secretsmanager:eu-central-1:000000000000:secret:oidc-AbCdEf",
	EmbedOrigins:  []string{"https://app.example.com"},
	SealKeySpec:   defaultConfig.SealKeySpec, LoadScale: 1,
}

// deployed is the topology as it is declared, synthesised once for all tests.
var deployed *assembly

func TestMain(m *testing.M) {
	var err error
	if deployed, err = assemble(topology.Functions()); err != nil {
		log.Fatal(err)
	}
	m.Run()
	jsii.Close()
}

// assembly is the synthesised stacks, with every reference replaced by what CloudFormation would make of it.
// A value that only AWS can choose reads <logical id>.
type assembly struct {
	functions []topology.Function
	stacks    map[string]*template
	// findings holds the rows of cdk-nag's reports.
	findings [][]string
	// messages holds what lies beside each program, as the operator's messages.
	messages []string
}

type template struct {
	Resources  map[string]*resource
	Parameters map[string]any
	Outputs    map[string]struct {
		Value  any
		Export struct{ Name string }
	}
	text []byte
}

type resource struct {
	Type                string
	Properties          map[string]any
	DependsOn           []string
	DeletionPolicy      string
	UpdateReplacePolicy string
	Metadata            map[string]any
	id                  string
}

// stackOrder is the order of deployment. An import from a later stack does not resolve, and fails every test.
var stackOrder = []string{"data", "api", "workers"}

// assemble needs no arm64 build: each program is a file that holds its name.
func assemble(functions []topology.Function) (*assembly, error) {
	return assembleWith(deployment{config: testConfig, functions: functions})
}

func assembleWith(d deployment) (a *assembly, err error) {
	err = withStandIns(d, func(outdir string) error {
		a, err = readAssembly(outdir, d)
		return err
	})
	return a, err
}

func readAssembly(outdir string, d deployment) (*assembly, error) {
	a := &assembly{functions: d.functions, stacks: map[string]*template{}}
	exports := map[string]any{}
	for _, part := range stackOrder {
		stack, err := a.readStack(outdir, d.Name+"-"+part+".template.json", exports)
		if err != nil {
			return nil, err
		}
		for _, output := range stack.Outputs {
			exports[output.Export.Name] = resolve(output.Value, exports)
		}
		a.stacks[part] = stack
	}
	a.messages = messagesBesidePrograms(outdir)
	var err error
	a.findings, err = readFindings(outdir, len(a.stacks))
	return a, err
}

func (a *assembly) readStack(outdir, file string, exports map[string]any) (*template, error) {
	text, err := os.ReadFile(filepath.Join(outdir, file))
	if err != nil {
		return nil, err
	}
	// This panics, naming the resources, if the template holds a cycle.
	assertions.Template_FromString(jsii.String(string(text)), nil)

	stack := &template{text: text}
	if err := json.Unmarshal(text, stack); err != nil {
		return nil, err
	}
	if err := a.readNestedStacks(outdir, stack, exports); err != nil {
		return nil, err
	}
	for id, r := range stack.Resources {
		r.id = id
		r.Properties, _ = resolve(r.Properties, exports).(map[string]any)
		if asset, ok := r.Metadata["aws:asset:path"].(string); ok && r.Type != nestedStackType {
			program, err := os.ReadFile(filepath.Join(outdir, asset, "bootstrap"))
			if err != nil {
				return nil, err
			}
			r.Metadata["program"] = string(program)
			if dockerfile, err := os.ReadFile(filepath.Join(outdir, asset, "Dockerfile")); err == nil {
				r.Metadata["dockerfile"] = string(dockerfile)
			}
		}
	}
	return stack, nil
}

const nestedStackType = "AWS::CloudFormation::Stack"

// readNestedStacks files each under its logical id, and adds its parameters and outputs to the exports.
// Those with functions sort before those with paths, which use their outputs.
func (a *assembly) readNestedStacks(outdir string, parent *template, exports map[string]any) error {
	for _, id := range slices.Sorted(maps.Keys(parent.Resources)) {
		r := parent.Resources[id]
		if r.Type != nestedStackType {
			continue
		}
		parameters, _ := r.at("Parameters").(map[string]any)
		for name, value := range parameters {
			exports[name] = resolve(value, exports)
		}
		stack, err := a.readStack(outdir, r.Metadata["aws:asset:path"].(string), exports)
		if err != nil {
			return err
		}
		for name, output := range stack.Outputs {
			exports[id+".Outputs."+name] = resolve(output.Value, exports)
		}
		a.stacks[id] = stack
	}
	return nil
}

var pseudoParameters = map[string]string{
	"AWS::Partition": "aws", "AWS::Region": "eu-central-1", "AWS::AccountId": "000000000000", "AWS::URLSuffix": "amazonaws.com",
}

func resolve(value any, exports map[string]any) any {
	switch value := value.(type) {
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = resolve(item, exports)
		}
		return list
	case map[string]any:
		object := map[string]any{}
		for key, member := range value {
			object[key] = resolve(member, exports)
		}
		return intrinsic(object, exports)
	default:
		return value
	}
}

func intrinsic(object, exports map[string]any) any {
	if id, ok := object["Ref"].(string); ok {
		if pseudo, ok := pseudoParameters[id]; ok {
			return pseudo
		}
		if parameter, ok := exports[id]; ok {
			return parameter
		}
		return "<" + id + ">"
	}
	if parts := list(object["Fn::GetAtt"]); parts != nil {
		if output, ok := exports[fmt.Sprintf("%s.%s", parts...)]; ok {
			return output
		}
		return fmt.Sprintf("<%s.%s>", parts...)
	}
	if join := list(object["Fn::Join"]); join != nil {
		return strings.Join(texts(join[1]), join[0].(string))
	}
	if name, ok := object["Fn::ImportValue"].(string); ok {
		if exports[name] == nil {
			panic("no earlier stack exports " + name)
		}
		return exports[name]
	}
	return object
}

// all returns the resources of a type from every stack.
func (a *assembly) all(resourceType string) []*resource {
	var found []*resource
	for _, stack := range a.stacks {
		for _, r := range stack.Resources {
			if r.Type == "AWS::"+resourceType {
				found = append(found, r)
			}
		}
	}
	return found
}

// one returns the only resource of a type that has the value at the path.
func (a *assembly) one(t *testing.T, resourceType, path string, value any) *resource {
	t.Helper()
	var found []*resource
	for _, r := range a.all(resourceType) {
		if r.at(path) == value {
			found = append(found, r)
		}
	}
	if len(found) != 1 {
		t.Fatalf("%d of %s have %s = %v, want 1", len(found), resourceType, path, value)
	}
	return found[0]
}

func (a *assembly) function(t *testing.T, name string) *resource {
	t.Helper()
	return a.one(t, "Lambda::Function", "FunctionName", "acme-"+name)
}

func (a *assembly) queue(t *testing.T, name string) *resource {
	t.Helper()
	return a.one(t, "SQS::Queue", "QueueName", "acme-"+name)
}

func (a *assembly) bucket(t *testing.T, name string) *resource {
	t.Helper()
	return a.one(t, "S3::Bucket", "BucketName", "acme-"+name+"-000000000000-eu-central-1")
}

func (r *resource) ref() string { return "<" + r.id + ">" }
func (r *resource) arn() string { return "<" + r.id + ".Arn>" }

// at follows a path such as Targets/0/Arn, and returns nil if it leads nowhere.
func (r *resource) at(path string) any { return at(r.Properties, path) }

func at(value any, path string) any {
	for step := range strings.SplitSeq(path, "/") {
		if i, err := strconv.Atoi(step); err == nil && i < len(list(value)) {
			value = list(value)[i]
			continue
		}
		object, _ := value.(map[string]any)
		value = object[step]
	}
	return value
}

// has compares as JSON does, so that 3 equals 3.0 and a []string equals a []any.
func (r *resource) has(t *testing.T, want map[string]any) {
	t.Helper()
	for path, value := range want {
		encoded, err := json.Marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		var decoded any
		if err := json.Unmarshal(encoded, &decoded); err != nil {
			t.Fatal(err)
		}
		if got := r.at(path); !reflect.DeepEqual(got, decoded) {
			t.Errorf("%s: %s is %v, want %v", r.id, path, got, decoded)
		}
	}
}

func list(value any) []any {
	items, _ := value.([]any)
	return items
}

// texts reads a string or a list of strings, as IAM policies hold either.
func texts(value any) []string {
	if text, ok := value.(string); ok {
		return []string{text}
	}
	var all []string
	for _, item := range list(value) {
		all = append(all, fmt.Sprint(item))
	}
	return all
}
