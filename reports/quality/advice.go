package quality

import "astore/extract/record"

// Advice says in plain words what a problem cost, and what to do about it.
type Advice struct {
	Effect string `json:"effect"`
	Remedy string `json:"remedy"`
}

const (
	rowIsLost   = "This row is left out, with any tokens and time in it. The rest of the file was read."
	fileIsLost  = "Nothing new was read from this file. What earlier runs read from it still counts."
	hostIsStale = "Nothing new was read from that machine. What it exported before still counts."
	noRemedy    = "Nothing is needed."
	restoreIt   = "If you have a whole copy of the file, put it back. Otherwise nothing can be done."
)

// adviceByCode is for a problem at a line, and for one that can only concern a whole file.
var adviceByCode = map[string]Advice{
	"cut_row":      {Effect: rowIsLost, Remedy: "Nothing is needed: the client was stopped while it wrote."},
	"split_row":    {Effect: "Nothing is lost: the row was joined again.", Remedy: noRemedy},
	"invalid_json": {Effect: rowIsLost, Remedy: restoreIt},
	"too_deep":     {Effect: rowIsLost, Remedy: "Nothing can be done: the row is beyond what astore reads."},
	"too_large":    {Effect: rowIsLost, Remedy: "Nothing can be done: it is beyond what astore reads."},
	"bad_time": {
		Effect: "The row's tokens count, but on no day, and it adds no active time.",
		Remedy: "Check this machine's clock. If it is right, nothing is needed.",
	},
	"bad_count": {Effect: "One token count of this row is taken as 0.", Remedy: noRemedy},
	"bad_record": {
		Effect: "This record is left out. The other records were read.",
		Remedy: "If you wrote the record, mend it. Otherwise nothing is needed.",
	},
	"unread_usage": {
		Effect: "Tokens and cost may be too low: the client records usage in a new way.",
		Remedy: "Update astore. Keep the file, and it will be read again.",
	},
	"bad_compression": {Effect: "Only the rows before the damage count, if there are any.", Remedy: restoreIt},
	"bad_database": {
		Effect: "Sessions on the damaged pages are left out. What earlier runs read still counts.",
		Remedy: "Close the client and run again. If that does not help, put a backup of the database back.",
	},
	"bad_encoding": {Effect: fileIsLost, Remedy: "If an editor saved it as UTF-16, save it as UTF-8. An encrypted file cannot be read."},
	"unreadable":   {Effect: fileIsLost, Remedy: "Check that the path exists and that you may read it. Each run tries again."},
	"not_regular_file": {
		Effect: "Nothing is lost: it is a pipe, a socket or a device, and was not opened.",
		Remedy: noRemedy,
	},
	"more_problems": {Effect: "More rows of this file are left out than are listed. Every good row was read.", Remedy: restoreIt},
	"secret_in_sidecar": {
		Effect: "No figure is affected, and astore does not keep the secret. But the file still holds it.",
		Remedy: "Take the secret out of that line, and replace it wherever it was issued.",
	},
	"identity_conflict": {
		Effect: "Totals are right, but some work may count under the wrong project.",
		Remedy: "Mend or remove one of the two lines that disagree.",
	},
	"unknown_identity": {
		Effect: "Totals are right, but this line joins no folder to a project.",
		Remedy: "Correct the identity's id in that line.",
	},
	"incomplete_export": {Effect: hostIsStale, Remedy: "Wait until the folder has synced, or export again on that machine."},
	"damaged_export":    {Effect: hostIsStale, Remedy: "Export again on that machine."},
	"newer_export":      {Effect: hostIsStale, Remedy: "Update astore on this machine."},
	"foreign_export": {
		Effect: "That export was not read, and this machine exported nothing over it.",
		Remedy: "Follow the cause: give this machine a name of its own, or adopt the export.",
	},
	"pending_forget": {
		Effect: "Nothing is lost: work that another machine forgot still counts here.",
		Remedy: "Decide with `astore forget --pending`.",
	},
	record.AgentUnreadableState: {
		Effect: "No figure is affected. The file's agents are shown as they last were.",
		Remedy: "Run again once its manager has written the file.",
	},
	record.AgentUnknownVersion: {
		Effect: "No figure is affected. The file's agents are shown as they last were.",
		Remedy: "Update astore.",
	},
}

// AdviceFor returns the advice on a problem. Without a line, what would cost a row costs the file.
func AdviceFor(problem record.Problem) Advice {
	advice, isKnown := adviceByCode[problem.Code]
	if !isKnown {
		return Advice{Effect: "What the cause names was not used.", Remedy: "Mend what it names, and run again."}
	}
	if problem.Line == 0 && advice.Effect == rowIsLost {
		advice.Effect = "The file as a whole could not be used. What earlier runs read from it still counts."
	}
	return advice
}
