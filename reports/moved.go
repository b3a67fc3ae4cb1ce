// Package reports forwards old names to the packages below it.
package reports

import (
	"errors"
	"os"
	"time"

	"astore/extract"
	"astore/extract/record"
	"astore/load"
	"astore/load/compat"
	"astore/reports/answers"
	"astore/reports/forgotten"
	"astore/reports/identities"
	"astore/reports/lookup"
	"astore/reports/migrations"
	"astore/reports/quality"
	"astore/reports/render"
	"astore/reports/roster"
	"astore/reports/sqlresult"
	"astore/reports/status"
)

type Answer = render.Answer
type Screen = render.Screen

func Plural[T int | int32 | int64](n T, noun string) string { return render.Plural(n, noun) }
func Count[T int | int32 | int64](n T) string               { return render.Count(n) }

var Dollars = render.Dollars
var Duration = render.Duration
var Bytes = render.Bytes
var TerminalText = render.TerminalText
var MarkdownText = render.MarkdownText
var ShellWord = render.ShellWord

const MinuteLayout = render.MinuteLayout

var FindSession = lookup.FindSession
var FindProjects = lookup.FindProjects
var DidYouMean = lookup.DidYouMean
var NewUsage = answers.NewUsage
var NewTime = answers.NewTime
var NewTools = answers.NewTools
var NewSessionList = answers.NewSessionList
var NewProjectList = answers.NewProjectList
var NewSessionDetail = answers.NewSessionDetail
var ProjectNames = answers.ProjectNames
var WriteSummary = answers.WriteSummary
var Orders = answers.SortOrders

type AgentChoice = roster.Filter
type AgentLogStart = roster.LogStart

var NewAgents = roster.NewList
var NewAgentProfile = roster.NewProfile
var WriteAgentChanges = roster.WriteChanges
var WriteAgents = roster.WriteMarkdown
var NewAccountPlan = migrations.NewAccountPlan
var WriteMigrations = migrations.WriteMigrations
var NewProblems = quality.NewProblems
var WriteValidation = quality.WriteValidation
var WriteRawManifest = quality.WriteRawManifest

type RepoIdentities = identities.Identities
type IdentityCandidates = identities.Candidates
type IdentityCandidate = identities.Candidate

var NewRepoIdentities = identities.NewIdentities
var NewIdentityCandidates = identities.NewCandidates
var WriteRepoIdentities = identities.WriteIdentities
var WriteIdentityCandidates = identities.WriteCandidates
var DescribeRepoLine = identities.DescribeLine

type Status = status.Status

var Holdings = status.DescribeCounts
var NewRunHistory = status.NewRunHistory

type Forgotten = forgotten.Report

var NewForgotten = forgotten.New

type Query = sqlresult.Result

func SQLiteNote(dir load.Dir) string {
	if !compat.IsSQLiteStale(dir) {
		return ""
	}
	return status.SQLiteNote(dir)
}

func NewStatus(dir load.Dir, names []string, zone *time.Location) (*Status, error) {
	in := status.Inputs{Dir: dir, Zone: zone}
	for _, name := range names {
		file := status.File{Name: name, Path: dir.Path(name)}
		if info, err := os.Stat(file.Path); err == nil {
			file.Size = new(info.Size())
			file.ModifiedAt = record.TimeOf(info.ModTime())
		}
		in.Files = append(in.Files, file)
	}
	store, err := dir.Open()
	if errors.Is(err, load.ErrNoStore) {
		return status.New(in), nil
	}
	if err != nil {
		return nil, err
	}
	defer store.Close()
	in.Store = &status.Store{SchemaVersion: store.Info.SchemaVersion, UpdatedAt: store.Info.UpdatedAt, Host: store.Info.Host}
	in.IsOutdated = store.IsOutdated()
	if !in.IsOutdated {
		in.Store.Counts, err = store.Counts()
	}
	return status.New(in), err
}

func NewAgentMigration(plan *extract.AgentMigration, out string, isWritten bool) *roster.Migration {
	if plan == nil {
		return roster.NewMigration(roster.MigrationPlan{}, out, isWritten)
	}
	shown := roster.MigrationPlan{
		Source: plan.Source, Agents: plan.Agents, Findings: plan.Findings, IsDone: plan.IsDone,
		Entries: plan.Summary.Agents, ManagersResolved: plan.Summary.ManagersResolved, Orphaned: plan.Summary.Orphaned,
	}
	for _, file := range plan.Files {
		shown.Files = append(shown.Files, file.Path)
	}
	return roster.NewMigration(shown, out, isWritten)
}
