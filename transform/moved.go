package transform

import (
	"astore/transform/accounts"
	"astore/transform/agentlog"
	"astore/transform/agents"
	"astore/transform/candidates"
	"astore/transform/forget"
	"astore/transform/ledger"
	"astore/transform/projects"
	"astore/transform/redundancy"
	"astore/transform/repoidentity"
	"astore/transform/totals"
)

// This file keeps the former names working until their users have changed to the new ones.

// AccountPlan has moved.
type AccountPlan = accounts.Plan

// Agent has moved.
type Agent = ledger.Agent

// AgentAttached has moved.
const AgentAttached = ledger.AgentAttached

// AgentChange has moved.
type AgentChange = ledger.AgentChange

// AgentCreated has moved.
const AgentCreated = ledger.AgentCreated

// AgentExited has moved.
const AgentExited = ledger.AgentExited

// AgentNode has moved.
type AgentNode = agents.Node

// AgentReparented has moved.
const AgentReparented = ledger.AgentReparented

// AgentSession has moved.
type AgentSession = ledger.AgentSession

// AgentTotal has moved.
type AgentTotal = agents.Total

// AgentTree has moved.
var AgentTree = agents.Tree

// AgentUpdated has moved.
const AgentUpdated = ledger.AgentUpdated

// AllDimensions has moved.
var AllDimensions = totals.AllDimensions

// ApprovalLines has moved.
var ApprovalLines = candidates.ApprovalLines

// Attribution has moved.
type Attribution = ledger.Attribution

// AuditHierarchy has moved.
var AuditHierarchy = agents.AuditHierarchy

// AuditMigration has moved.
var AuditMigration = accounts.AuditMigration

// Authoritative has moved.
const Authoritative = ledger.Authoritative

// Backup has moved.
type Backup = redundancy.Backup

// Batch has moved.
type Batch = ledger.MoveBatch

// Block has moved.
type Block = totals.Block

// BranchChoices has moved.
const BranchChoices = ledger.BranchChoices

// Burst has moved.
type Burst = ledger.Burst

// ByAgent has moved.
var ByAgent = totals.ByAgent

// ByBranch has moved.
var ByBranch = totals.ByBranch

// ByDay has moved.
var ByDay = totals.ByDay

// ByModel has moved.
var ByModel = totals.ByModel

// ByProject has moved.
var ByProject = totals.ByProject

// ByProvider has moved.
var ByProvider = totals.ByProvider

// BySession has moved.
var BySession = totals.BySession

// ByThread has moved.
var ByThread = totals.ByThread

// ByTopSession has moved.
var ByTopSession = totals.ByTopSession

// ByWeek has moved.
var ByWeek = totals.ByWeek

// Candidate has moved.
type Candidate = candidates.Candidate

// CandidateParts has moved.
var CandidateParts = candidates.Tables

// CheckBackup has moved.
var CheckBackup = redundancy.CheckBackup

// Classification has moved.
type Classification = ledger.Classification

// Compaction has moved.
type Compaction = ledger.Compaction

// CompareAgents has moved.
var CompareAgents = agents.Compare

// Decision has moved.
type Decision = candidates.Decision

// DefaultIdle has moved.
const DefaultIdle = totals.DefaultIdle

// DeletionCandidate has moved.
const DeletionCandidate = ledger.DeletionCandidate

// Deterministic has moved.
const Deterministic = ledger.Deterministic

// Dimension has moved.
type Dimension = totals.Dimension

// Dimensions has moved.
type Dimensions = ledger.Dimensions

// DimensionsNo has moved.
type DimensionsNo = ledger.DimensionsNo

// Edge has moved.
type Edge = ledger.Edge

// Effort has moved.
type Effort = agents.Work

// EnrichmentLines has moved.
var EnrichmentLines = repoidentity.EnrichmentLines

// ErrHasReports has moved.
var ErrHasReports = agents.ErrHasReports

// Facts has moved.
type Facts = ledger.Facts

// FindAgent has moved.
var FindAgent = agents.Find

// FindCandidates has moved.
var FindCandidates = candidates.Find

// FolderAlias has moved.
type FolderAlias = ledger.FolderAlias

// FolderLabel has moved.
const FolderLabel = ledger.FolderLabel

// FolderProject has moved.
const FolderProject = ledger.FolderProject

// FollowAgents has moved.
var FollowAgents = agentlog.Follow

// FollowMigrations has moved.
var FollowMigrations = accounts.FollowMigrations

// GitHubNames has moved.
var GitHubNames = repoidentity.GitHubNames

// GroupKey has moved.
type GroupKey = totals.GroupKey

// GuessedEdge has moved.
type GuessedEdge = ledger.GuessedEdge

// High has moved.
const High = ledger.High

// InOrder has moved.
var InOrder = accounts.SortMigrations

// InheritedRows has moved.
type InheritedRows = ledger.InheritedRows

// Interval has moved.
type Interval = ledger.Interval

// Inventory has moved.
type Inventory = ledger.Inventory

// JoinIntervals has moved.
var JoinIntervals = totals.JoinIntervals

// KnownAgent has moved.
type KnownAgent = ledger.KnownAgent

// Label has moved.
type Label = ledger.Label

// Ledger has moved.
type Ledger = ledger.Ledger

// Low has moved.
const Low = ledger.Low

// ManualExport has moved.
type ManualExport = ledger.ManualExport

// Mark has moved.
type Mark = ledger.Mark

// Medium has moved.
const Medium = ledger.Medium

// MovedObservation has moved.
type MovedObservation = accounts.MovedObservation

// NoTarget has moved.
const NoTarget = ledger.NoTarget

// NotUnderstood has moved.
const NotUnderstood = redundancy.NotUnderstood

// Observation has moved.
type Observation = ledger.Observation

// OnlyCopy has moved.
const OnlyCopy = redundancy.OnlyCopy

// Overview has moved.
type Overview = totals.Overview

// ParseSpan has moved.
var ParseSpan = totals.ParseSpan

// PinAgent has moved.
var PinAgent = agents.Pin

// PinnedName has moved.
const PinnedName = ledger.PinnedName

// PlanAccounts has moved.
var PlanAccounts = accounts.NewPlan

// Preserve has moved.
const Preserve = ledger.Preserve

// Project has moved.
type Project = ledger.Project

// Query has moved.
type Query = totals.Query

// RecoverableOnly has moved.
const RecoverableOnly = ledger.RecoverableOnly

// Redundant has moved.
const Redundant = redundancy.Redundant

// RejectionLines has moved.
var RejectionLines = candidates.RejectionLines

// RemoveAgent has moved.
var RemoveAgent = agents.Remove

// RenameAgent has moved.
var RenameAgent = agents.Rename

// ReplayableLog has moved.
var ReplayableLog = agentlog.Replayable

// RepoEvent has moved.
type RepoEvent = ledger.RepoEvent

// RepoIdentity has moved.
type RepoIdentity = ledger.RepoIdentity

// RepoObservation has moved.
type RepoObservation = ledger.RepoObservation

// RestoreAgent has moved.
var RestoreAgent = agents.Restore

// ResumeStatus has moved.
type ResumeStatus = ledger.ResumeStatus

// RootLabel has moved.
const RootLabel = ledger.RootLabel

// Roster has moved.
type Roster = ledger.Roster

// ScanLines has moved.
var ScanLines = repoidentity.ScanLines

// Session has moved.
type Session = ledger.Session

// SessionNo has moved.
type SessionNo = ledger.SessionNo

// SessionsAround has moved.
var SessionsAround = projects.SessionsAround

// SessionsOfProject has moved.
var SessionsOfProject = projects.SessionsOf

// SetManager has moved.
var SetManager = agents.SetManager

// SharedEvents has moved.
const SharedEvents = ledger.SharedEvents

// StartOfDay has moved.
var StartOfDay = totals.StartOfDay

// SumAgents has moved.
var SumAgents = agents.Totals

// SumAll has moved.
var SumAll = totals.Overviews

// SumTime has moved.
var SumTime = totals.Time

// SumTools has moved.
var SumTools = totals.Tools

// SumUsage has moved.
var SumUsage = totals.Usage

// Superseded has moved.
const Superseded = ledger.Superseded

// Thread has moved.
type Thread = ledger.Thread

// ThreadEdge has moved.
type ThreadEdge = ledger.ThreadEdge

// ThreadRelation has moved.
type ThreadRelation = ledger.ThreadRelation

// TimeSum has moved.
type TimeSum = totals.TimeSum

// TimeTotals has moved.
type TimeTotals = totals.TimeSums

// ToolSum has moved.
type ToolSum = totals.ToolSum

// Usage has moved.
type Usage = ledger.Usage

// UsageSum has moved.
type UsageSum = totals.UsageSum

// Verdict has moved.
type Verdict = redundancy.Verdict

// WalkAgents has moved.
var WalkAgents = agents.Walk

// Sieve has moved.
type Sieve = forget.Rules

// Sift has moved.
var Sift = forget.Apply

// Removal has moved.
type Removal = forget.Removal

// RowChange has moved.
type RowChange = forget.RowChange

// RemovedRow has moved.
const RemovedRow = forget.RemovedRow

// ForgetSessions has moved.
var ForgetSessions = forget.SessionTombstones

// ForgetProjects has moved.
var ForgetProjects = forget.ProjectTombstones

// ForgetBefore has moved.
var ForgetBefore = forget.TimeTombstones
