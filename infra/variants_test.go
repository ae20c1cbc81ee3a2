package main

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/paraph/paraph/internal/local/tooltest"
	"github.com/paraph/paraph/internal/topology"
)

// Synthesis is slow, so two more assemblies serve all tests.
var (
	assembleDefaults = sync.OnceValues(func() (*assembly, error) {
		// This one is a first deployment to an empty account.
		return assembleWith(deployment{config: defaultConfig, functions: topology.Functions(), addsGatewayLogRole: true})
	})
	// The assembly with every setting also has 150 routes, which makes it the largest case.
	assembleEverything = sync.OnceValues(func() (*assembly, error) {
		return assembleWith(deployment{config: everySetting(), functions: withRoutes(plannedRoutes)})
	})
)

func get(t *testing.T, assemble func() (*assembly, error)) *assembly {
	t.Helper()
	a, err := assemble()
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func everySetting() config {
	const place = "eu-central-1:000000000000:"
	c := testConfig
	c.Account, c.Region, c.BrandName, c.BrandColor = "000000000000", "eu-central-1", "Acme", "#004488"
	c.MailIdentity, c.AlarmEmail, c.GatewayLogRoleExists = identityDomain, "Operations <operations@example.com>", true
	c.Domain, c.DomainCertificateARN = "sign.example.com", "arn:aws:acm:"+place+"certificate/00000000-0000-0000-0000-000000000001"
	c.ArchiveLockMode, c.ArchiveLockYears = lockCompliance, new(6)
	c.Messages, c.CloudWatchDashboard = "testdata/messages.json", true
	c.MailAttachments, c.MailRate = new(false), new(50.0)
	c.LoadScale, c.AddedSealKeySpecs = maxLoadScale, []string{"RSA_4096", "ECC_NIST_P256"}
	c.ClamdSubnets, c.ClamdSecurityGroups = []string{"subnet-0123456789abcdef0"}, []string{"sg-0123456789abcdef0"}
	c.RetainedLiveKeyARN = "arn:aws:kms:" + place + "key/00000000-0000-0000-0000-000000000002"
	c.RetainedTestKeyARN = "arn:aws:kms:" + place + "key/00000000-0000-0000-0000-000000000003"
	c.RetainedSecretARN = "arn:aws:secretsmanager:" + place + "secret:acme-server-key-AbCdEf"
	return c
}

func TestTheCaseWithEverySettingHasThemAllAndIsValid(t *testing.T) {
	for field, value := range reflect.ValueOf(everySetting()).Fields() {
		if value.IsZero() {
			t.Errorf("%s is not set", field.Name)
		}
	}
	if err := everySetting().check(); err != nil {
		t.Error(err)
	}
}

// CloudFormation refuses to drop an export that a deployed stack still imports, so no change of a setting may drop one.
func TestSettingsThatAnOperatorChangesKeepEveryExport(t *testing.T) {
	exportsOf := func(a *assembly, part string) []string {
		return slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`"ExportsOutput\w+":`).FindAllString(string(a.stacks[part].text), -1))))
	}
	for part, changed := range map[string]*assembly{"data": deployed, "api": get(t, assembleEverything)} {
		if got, want := exportsOf(changed, part), exportsOf(get(t, assembleDefaults), part); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("the %s stack exports %v, and by default %v", part, got, want)
		}
	}
}

// The columns of cdk-nag's report.
const (
	ruleColumn = iota
	resourceColumn
	complianceColumn
	reasonColumn
)

func readFindings(outdir string, stacks int) (findings [][]string, err error) {
	paths, _ := filepath.Glob(filepath.Join(outdir, "AwsSolutions-*-NagReport.csv"))
	if len(paths) != stacks {
		return nil, fmt.Errorf("cdk-nag wrote %d reports on %d stacks", len(paths), stacks)
	}
	for _, path := range paths {
		report, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		rows, err := csv.NewReader(bytes.NewReader(report)).ReadAll()
		if len(rows) < 2 {
			return nil, errors.Join(fmt.Errorf("cdk-nag checked nothing in %s", filepath.Base(path)), err)
		}
		findings = append(findings, rows[1:]...)
	}
	return findings, nil
}

func TestCdkNagFindsOnlyWhatHasAReasonAndEveryReasonIsNeeded(t *testing.T) {
	var used []string
	for _, row := range slices.Concat(deployed.findings, get(t, assembleDefaults).findings, get(t, assembleEverything).findings) {
		if compliance := row[complianceColumn]; compliance == "Suppressed" {
			used = append(used, row[reasonColumn])
		} else if compliance != "Compliant" {
			t.Errorf("%s: %s is %s", row[ruleColumn], row[resourceColumn], compliance)
		}
	}
	for _, e := range slices.Concat(dataExceptions, functionExceptions, apiExceptions, workerExceptions, []exception{networkException}) {
		if !slices.ContainsFunc(used, func(reason string) bool { return strings.HasSuffix(reason, e.reason) }) {
			t.Errorf("nothing needs the exception from %s: %s", e.rule, e.reason)
		}
	}
}

func TestCfnLintFindsNothing(t *testing.T) {
	python := tooltest.Find(t, "PARAPH_CFN_LINT_PYTHON", "cfn-lint/bin/python")
	// The launcher in conda-forge's package imports a module that is not there.
	arguments := []string{"-c", "from cfnlint.runner import main; main()", "--regions", "eu-central-1"}
	// W3005 is a DependsOn that a reference already implies. The CDK writes one for each function's role.
	arguments = append(arguments, "--ignore-checks", "W3005", "--template")
	folder := t.TempDir()
	for name, a := range map[string]*assembly{"defaults": get(t, assembleDefaults), "everything": get(t, assembleEverything)} {
		for part, stack := range a.stacks {
			// The nested stacks of one kind differ only in names, and cfn-lint is slow.
			if !slices.Contains(stackOrder, part) && !strings.Contains(part, "1NestedStack") {
				continue
			}
			path := filepath.Join(folder, name+"-"+part+".json")
			if err := os.WriteFile(path, stack.text, 0o644); err != nil {
				t.Fatal(err)
			}
			arguments = append(arguments, path)
		}
	}
	if out, err := exec.CommandContext(t.Context(), python, arguments...).CombinedOutput(); err != nil {
		t.Errorf("cfn-lint, which scripts/install-tools installs: %v\n%s", err, out)
	}
}
