package local

import (
	"context"
	"fmt"

	"github.com/aws/aws-lambda-go/lambda"

	apiprogram "github.com/paraph/paraph/internal/program/api"
	"github.com/paraph/paraph/internal/program/backend"
	batchprogram "github.com/paraph/paraph/internal/program/batch"
	convertprogram "github.com/paraph/paraph/internal/program/convert"
	inspectprogram "github.com/paraph/paraph/internal/program/inspect"
	mailprogram "github.com/paraph/paraph/internal/program/mail"
	scanprogram "github.com/paraph/paraph/internal/program/scan"
	sealprogram "github.com/paraph/paraph/internal/program/seal"
	sweepprogram "github.com/paraph/paraph/internal/program/sweep"
	webprogram "github.com/paraph/paraph/internal/program/web"
	webhookprogram "github.com/paraph/paraph/internal/program/webhook"
	workflowprogram "github.com/paraph/paraph/internal/program/workflow"
	"github.com/paraph/paraph/internal/remote/malware"
	"github.com/paraph/paraph/internal/topology"
)

// programs stands in for the binaries under functions/.
func (s *Stack) programs() map[topology.Program]backend.Program {
	scanner := scanprogram.With(malware.EICAROnly{})
	if s.Settings.ClamdAddress != "" || s.options.GuardDuty {
		scanner = scanprogram.New
	}
	return map[topology.Program]backend.Program{
		topology.APIProgram:      apiprogram.With(s.options.webhookGuard()),
		topology.WebProgram:      webprogram.With(s.options.webhookGuard()),
		topology.ScanProgram:     scanner,
		topology.ConvertProgram:  convertprogram.New,
		topology.InspectProgram:  inspectprogram.New,
		topology.WorkflowProgram: workflowprogram.New,
		topology.SealProgram:     sealprogram.New,
		topology.WebhookProgram:  webhookprogram.With(s.options.webhookPoster()),
		topology.MailProgram:     mailprogram.New,
		topology.BatchProgram:    batchprogram.New,
		topology.SweepProgram:    sweepprogram.New,
	}
}

func (s *Stack) buildFunctions(context.Context) error {
	programs := s.programs()
	for _, f := range topology.Functions() {
		program, found := programs[f.Program]
		if !found {
			return fmt.Errorf("the local stack does not know the program %s", f.Program)
		}
		if standIn, found := s.options.StandIns[f.Name]; found {
			program = func(*backend.Backend) (lambda.Handler, error) { return standIn, nil }
		}
		own, cfg := s.Settings, s.aws.Copy()
		own.Function = f.Name
		if !f.NeedsFonts {
			own.FontDirectory = "" // as on AWS, where only an image has fonts
		}
		if s.options.ChangeAWS != nil {
			s.options.ChangeAWS(f.Name, &cfg)
		}
		err := s.runtime.Add(f, func() (lambda.Handler, error) {
			handler, err := program(backend.New(own, cfg, s.Now))
			if err == nil && s.options.WrapHandler != nil {
				handler = s.options.WrapHandler(f.Name, handler)
			}
			return handler, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
