const STYLE = {
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
};
const TO_THE_MINUTE = new Intl.DateTimeFormat(undefined, STYLE);
const TO_THE_SECOND = new Intl.DateTimeFormat(undefined, { ...STYLE, second: "2-digit" });

/** The server writes times in the class's zone. This puts them in the reader's. */
export function localiseTimes(root) {
  for (const time of root.querySelectorAll("time[datetime]")) {
    const format = time.closest("[data-seconds]") ? TO_THE_SECOND : TO_THE_MINUTE;
    time.textContent = format.format(new Date(time.dateTime));
  }
}
