package compat

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"astore/extract/record"
	"astore/transform"
)

const (
	fromOwnedGaps  = "owned-event-timestamp-gaps"
	activeTimeKind = "active_time_metric"
	unknownProject = "(unknown)"
)

// active is an amount of active time. The minutes are exact, so that they add up.
type active struct {
	ActiveMinutes  float64 `json:"activeMinutes"`
	ActiveHours    float64 `json:"activeHours"`
	WorkBlockCount int     `json:"workBlockCount"`
}

func activeOf(d time.Duration, blocks int) active {
	return active{d.Minutes(), math.Round(d.Hours()*100) / 100, blocks}
}

// sessionTime is the active time of the rows that a session owns.
type sessionTime struct {
	active
	IdleThresholdMinutes  float64     `json:"idleThresholdMinutes"`
	FirstWorkedAt         record.Time `json:"firstWorkedAt,omitempty"`
	LastWorkedAt          record.Time `json:"lastWorkedAt,omitempty"`
	EventCount            int32       `json:"eventCount"`
	RowRange              rowRange    `json:"rowRange"`
	Source                string      `json:"source"`
	Confidence            string      `json:"confidence"`
	ExcludedFromAggregate bool        `json:"excludedFromAggregate"`
	Warnings              []string    `json:"warnings"`
}

type rowRange struct {
	ArrivalRow   int32 `json:"arrivalRow"`
	DepartureRow int32 `json:"departureRow"`
}

func (l *layout) idleMinutes() float64 { return cmp.Or(l.Idle, transform.DefaultIdle).Minutes() }

// timeOf is nil where the time is unknown, or counts in another file.
func (l *layout) timeOf(f *file) *sessionTime {
	sum := l.sessionTime()[f.SessionID]
	if !f.isBest() || f.TimedEvents == 0 && (sum == nil || sum.Active == 0) {
		return nil
	}
	own := &sessionTime{
		IdleThresholdMinutes: l.idleMinutes(), FirstWorkedAt: f.session.Start, LastWorkedAt: f.session.End, EventCount: f.session.TimedEvents,
		RowRange: rowRange{max(1, l.visits()[f.SessionID].copiedRows()), f.Events}, Source: fromOwnedGaps, Confidence: transform.High,
	}
	if sum != nil {
		own.active = activeOf(sum.Active, len(sum.Union()))
	}
	return own
}

// projectTime is a project's row of `astore time`.
type projectTime struct {
	// Project is the identity's id, where there is one; ProjectKey is always the ledger's key.
	Project           string   `json:"project"`
	ProjectKey        string   `json:"projectKey"`
	RepoIdentityID    string   `json:"repoIdentityId,omitempty"`
	DisplayName       string   `json:"displayName,omitempty"`
	ContributingPaths []string `json:"contributingPaths"`
	active
	ActiveSeconds        float64  `json:"activeSeconds"`
	AgentSeconds         float64  `json:"agentSeconds"`
	SessionCount         int      `json:"sessionCount"`
	SessionIDs           []string `json:"sessionIds"`
	Providers            []string `json:"providers"`
	IdleThresholdMinutes float64  `json:"idleThresholdMinutes"`
	Confidence           string   `json:"confidence"`
}

// projectTimeFacts is the metadata of a project's active time.
type projectTimeFacts struct {
	projectTime
	Source             string     `json:"source"`
	ExcludedSessionIDs []string   `json:"excludedSessionIds"`
	CoverageWarnings   []string   `json:"coverageWarnings"`
	RawIntervalCount   int        `json:"rawIntervalCount"`
	CollapsedIntervals []interval `json:"collapsedIntervals"`
}

// interval is a stretch of a project's time without a break.
type interval struct {
	Start          record.Time `json:"start"`
	End            record.Time `json:"end"`
	ActiveMinutes  float64     `json:"activeMinutes"`
	WorkBlockCount int         `json:"workBlockCount"`
	SessionIDs     []string    `json:"sessionIds"`
	Excluded       bool        `json:"excluded"`
	Warnings       []string    `json:"warnings"`
}

func (l *layout) fileOf(no transform.SessionNo) *file { return l.best[l.Ledger.Sessions[no].ID] }

// makeTimeArtifacts has an artifact for each row of `astore time --by project`.
func (l *layout) makeTimeArtifacts() []artifact {
	return mapped(l.projectTime(), func(sum *transform.TimeSum) artifact {
		facts := l.describeTime(sum, cmp.Or(l.projects()[sum.Key[0]], &transform.Project{Key: sum.Key[0]}))
		return artifact{
			ID: record.PublicID("artifact", "active-time", facts.Project), Kind: activeTimeKind, Path: "derived:active-time:" + facts.Project,
			GeneratedAt: l.now, Generator: generator, Metadata: facts,
		}
	})
}

func (l *layout) describeTime(sum *transform.TimeSum, project *transform.Project) *projectTimeFacts {
	union, identity := sum.Union(), project.IdentityID
	facts := &projectTimeFacts{Source: fromOwnedGaps, RawIntervalCount: len(sum.Blocks), projectTime: projectTime{
		Project: cmp.Or(identity, project.Key, unknownProject), ProjectKey: project.Key, RepoIdentityID: identity,
		ContributingPaths: project.Folders, active: activeOf(sum.Active, len(union)), ActiveSeconds: sum.Active.Seconds(),
		AgentSeconds: sum.Agent.Seconds(), IdleThresholdMinutes: l.idleMinutes(), Confidence: transform.Medium,
	}}
	if project.Key != "" && project.Kind != transform.FolderProject {
		facts.DisplayName, facts.Confidence = project.Name, transform.High
	}
	if sum.SessionsWithoutTimes > 0 {
		facts.Confidence = transform.Low
		facts.CoverageWarnings = []string{fmt.Sprint("sessions whose rows have no time: ", sum.SessionsWithoutTimes)}
	}
	blocks := sum.Blocks
	facts.CollapsedIntervals = mapped(union, func(joined *transform.Block) interval {
		var aliases []string
		for ; len(blocks) > 0 && blocks[0].Start <= joined.End; blocks = blocks[1:] {
			f := l.fileOf(blocks[0].Session)
			aliases, facts.Providers = append(aliases, f.alias), append(facts.Providers, f.Provider)
		}
		facts.SessionIDs = append(facts.SessionIDs, aliases...)
		return interval{Start: joined.Start, End: joined.End, ActiveMinutes: joined.Duration().Minutes(), WorkBlockCount: 1, SessionIDs: distinct(aliases)}
	})
	facts.SessionIDs, facts.Providers = distinct(facts.SessionIDs), distinct(facts.Providers)
	facts.SessionCount = len(facts.SessionIDs)
	return facts
}
