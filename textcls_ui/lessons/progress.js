// Keeps a student's progress in a cookie, in the form that course/progress.py reads. Another tab may have written
// to the cookie since this one read it, so only what this tab has changed is written.
const A_YEAR = 365 * 24 * 3600;
const NOT_RUN = "_";

function read(written) {
  const entries = [...written.matchAll(/([0-9a-f]{6})\.(\d+)\.(\w*)/g)];
  return new Map(entries.map(([, lesson, step, marks]) => [lesson, { step, marks }]));
}

function merged(stored, before, now) {
  const length = Math.max(stored.marks.length, now.marks.length);
  const marks = Array.from({ length }, (_, step) => {
    const [kept, old, mark] = [stored, before, now].map((place) => place.marks[step] ?? NOT_RUN);
    return mark === old ? kept : mark;
  });
  return { step: now.step === before.step ? stored.step : now.step, marks: marks.join("") };
}

export default function ({ data }) {
  const last = window.textclsCourse;
  const before = read(last?.atFirst === data.atFirst ? last.now : data.atFirst);
  const cookie = document.cookie.split("; ").find((one) => one.startsWith(`${data.cookie}=`));
  const stored = read(cookie ?? "");
  const untouched = { step: "0", marks: "" };
  for (const [lesson, now] of read(data.now)) {
    const place = merged(stored.get(lesson) ?? now, before.get(lesson) ?? untouched, now);
    stored.delete(lesson); // the lesson that was opened last goes last
    stored.set(lesson, place);
  }
  const entries = [...stored].map(([lesson, { step, marks }]) => `${lesson}.${step}.${marks}`);
  document.cookie = `${data.cookie}=${entries.slice(-data.most).join("-")}; max-age=${A_YEAR}; path=/; SameSite=Lax`;
  window.textclsCourse = data;
}
