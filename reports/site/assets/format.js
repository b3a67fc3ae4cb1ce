"use strict";
// Numbers and dates as text, in the forms of package render. Times and days are those of package dataset.

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const NANODOLLARS = 1e9;
const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

const count = (n) => n.toLocaleString("en");
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
const twoDigits = (n) => String(n).padStart(2, "0");
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const joinFacts = (...facts) => facts.filter(Boolean).join(" · ");

const shortNumbers = new Intl.NumberFormat("en", { notation: "compact", minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const shortCount = (n) => (n < 1000 ? count(n) : shortNumbers.format(n));
const bytes = (n) => (n < 1000 ? `${n} B` : shortCount(n).replace("B", "G").replace("K", "k").replace(/\D$/, " $&B"));

function duration(milliseconds) {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.round(milliseconds / MINUTE);
  if (minutes < 60) return `${minutes}m`;
  return `${count(Math.floor(minutes / 60))}h ${twoDigits(minutes % 60)}m`;
}

// dollars never shows a small amount as free.
function dollars(nanodollars) {
  const cents = Math.round((nanodollars / NANODOLLARS) * 100);
  if (cents === 0 && nanodollars > 0) return "<$0.01";
  return `$${count(Math.floor(cents / 100))}.${twoDigits(cents % 100)}`;
}

// percent never rounds something to nothing, or nearly all to all.
function percent(part, whole) {
  const value = whole ? (100 * part) / whole : 0;
  if (value > 0 && value < 0.5) return "<1%";
  if (value >= 99.5 && value < 100) return ">99%";
  return `${count(Math.round(value))}%`;
}

// onClock returns the time at which UTC reads as the report's clock does at a given time.
function onClock(time) {
  const { offset } = dataset.offsets.findLast(({ from }) => from <= time) ?? dataset.offsets[0];
  return time + offset;
}

const dayOf = (time) => (time ? Math.floor(onClock(time) / DAY) : 0);
const dateOf = (day) => new Date(day * DAY);
const isoDate = (day) => dateOf(day).toISOString().slice(0, 10);
// Day 0 was a Thursday, and Monday is weekday 0.
const weekdayOf = (day) => (day + 3) % 7;
const mondayOf = (day) => day - weekdayOf(day);
const monthName = (day) => MONTHS[dateOf(day).getUTCMonth()];
const shortDate = (day) => `${dateOf(day).getUTCDate()} ${monthName(day)}`;
const date = (day) => (day ? `${shortDate(day)} ${dateOf(day).getUTCFullYear()}` : "undated");
const fullDate = (day) => `${WEEKDAYS[weekdayOf(day)]} ${date(day)}`;
const timeOfDay = (time) => new Date(onClock(time)).toISOString().slice(11, 16);
const moment = (time) => (time ? `${date(dayOf(time))}, ${timeOfDay(time)}` : "undated");

function dates(from, to) {
  if (!from || !to || from === to) return date(Math.max(from, to));
  const isOneYear = dateOf(from).getUTCFullYear() === dateOf(to).getUTCFullYear();
  return `${isOneYear ? shortDate(from) : date(from)} – ${date(to)}`;
}
