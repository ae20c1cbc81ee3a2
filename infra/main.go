// Command infra is the CDK app. It deploys what package topology declares, as three stacks:
// data, then API, then workers, each referring only to those before it. The API's has nested stacks: see placement.go.
// With the argument "check", it only says whether the settings are fit to deploy.
// With "check-account", it says whether they agree with what the AWS account already holds.
// With "check-synth", it synthesises with stand-ins for the programs, and keeps nothing.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/jsii-runtime-go"
	"github.com/cdklabs/cdk-nag-go/cdknag/v2"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/topology"
)

// Paths are relative to the module root, where both make and the cdk command run the app.
const (
	defaultConfigFile = "deploy.json"
	programsFolder    = "build/functions"
)

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "infra:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	config, err := loadConfig(os.Getenv("PARAPH_DEPLOY_FILE"))
	if err != nil {
		return err
	}
	messages, err := lang.ReadReplacements(config.Messages)
	if err != nil {
		return err
	}
	messages.Use() // for the gateway's own pages
	if slices.Equal(os.Args[1:], []string{"check"}) {
		return config.deployable()
	}
	if slices.Equal(os.Args[1:], []string{"check-account"}) {
		return config.checkAccount(ctx)
	}
	if slices.Equal(os.Args[1:], []string{"check-synth"}) {
		defer jsii.Close()
		return withStandIns(deployment{config: config, functions: topology.Functions()}, listTemplates)
	}
	outdir := os.Getenv("CDK_OUTDIR")
	if outdir == "" {
		return errors.New("CDK_OUTDIR is not set: run `make synth` or `make deploy`")
	}
	if err := config.deployable(); err != nil {
		fmt.Fprintln(os.Stderr, "Before you deploy:", err)
	}
	d := deployment{config: config, functions: topology.Functions(), programs: programsFolder}
	if d.addsGatewayLogRole, err = config.lacksGatewayLogRole(ctx); err != nil {
		return err
	}
	defer jsii.Close()
	return synthesise(d, outdir)
}

// deployment is everything that the templates are made from.
type deployment struct {
	config
	functions []topology.Function
	// programs is the folder that holds <program>/bootstrap.
	programs string
	// addsGatewayLogRole is set for a region that has no such role.
	addsGatewayLogRole bool
}

func synthesise(d deployment, outdir string) error {
	if d.Messages != "" {
		folder, err := os.MkdirTemp("", "paraph-programs-")
		if err != nil {
			return fmt.Errorf("make a folder for the programs: %w", err)
		}
		defer os.RemoveAll(folder)
		if err := d.stageWithMessages(folder); err != nil {
			return err
		}
		d.programs = folder
	}
	// Context is set here and not in cdk.json, which only the cdk command reads.
	app := awscdk.NewApp(&awscdk.AppProps{
		Outdir:             &outdir,
		AnalyticsReporting: jsii.Bool(false),
		Context: &map[string]any{
			// SAM finds a function's code by this metadata.
			"aws:cdk:enable-asset-metadata": true,
			// CloudFormation then refuses to delete the data stack while another uses it.
			"@aws-cdk/core:defaultCrossStackReferences": "strong",
		},
	})
	awscdk.Aspects_Of(app).Add(cdknag.NewAwsSolutionsChecks(nil), nil)

	data, err := newDataStack(app, d)
	if err != nil {
		return err
	}
	api, err := newAPIStack(app, d, data)
	if err != nil {
		return err
	}
	if err := newWorkerStack(app, d, data, api); err != nil {
		return err
	}
	app.Synth(nil)
	return nil
}

func newStack(app awscdk.App, c config, part, description string) awscdk.Stack {
	return awscdk.NewStack(app, c.named(part), &awscdk.StackProps{
		Description: jsii.String("Paraph: " + description),
		Env:         &awscdk.Environment{Account: optional(c.Account), Region: optional(c.Region)},
		Tags:        &map[string]*string{"paraph:deployment": &c.Name},
	})
}

func output(stack awscdk.Stack, name, value string) {
	awscdk.NewCfnOutput(stack, &name, &awscdk.CfnOutputProps{Value: &value})
}

func optional(value string) *string {
	if value == "" {
		return nil
	}
	return &value
}
