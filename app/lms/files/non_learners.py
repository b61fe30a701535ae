"""The rows of a roster that are not learners: points, totals, notes, staff and test accounts."""

import re

from app.lms.files.headings import key, keys, words

POINTS_LABELS = keys(
    "points possible, points, possible points, max points, maximum points, max, maximum, out of,"
    "mögliche punkte, mögliche punktzahl, punkte, punktzahl, maximale punktzahl, points possibles,"
    "barème, puntos, puntos posibles, punti, punti possibili, pontos, pontos possíveis, punten,"
    "mogelijke punten, poäng, poeng"
)
_OTHER_LABELS = keys(
    "date, due date, due, datum, fälligkeitsdatum, fecha, data, total, totals, grand total, sum,"
    "subtotal, count, average, class average, overall average, mean, median, weight, muted,"
    "manual posting, total students, number of students, summe, gesamt, gesamtsumme, anzahl,"
    "durchschnitt, mittelwert, kursdurchschnitt, klassendurchschnitt, gesamtdurchschnitt, somme,"
    "moyenne, moyenne de la classe, moyenne générale, total général, effectif, promedio,"
    "promedio de la clase, media de la clase, totale, totaal, gemiddelde"
)
_STAFF_HEADINGS = keys(
    "staff, teaching staff, course staff, instructors, teachers, teaching assistants, tutors,"
    "lehrende, dozenten, enseignants"
)
_LEARNERS_FOLLOW = re.compile(
    r"(students|learners|participants|studierende|teilnehmende|etudiants|section|group|gruppe"
    r"|groupe)\b"
)
# These are also people's names, so they are labels only beside figures, and without an id.
_ALSO_NAMES = keys("max, sum, due, mean, data, date")
_TEST_NAMES = keys(
    "test student, student test, demo student, student demo, preview student, student view,"
    "testteilnehmer, teststudent/in, testschüler, étudiant test, test étudiant, étudiant de test,"
    "élève test, estudiante de prueba, alumno de prueba, studente di prova, aluno de teste,"
    "testcursist"
)
_STAFF = re.compile(
    r"\b(g?ta(enrollment)?|gsi|prof|staff|guest|gast|invite|hiwi|shk|owner)\b|instruct|teach|professor|reader"
    r"|assist|asistente|ayudante|grader|marker|tutor|lecturer|faculty|designer|observ|admin"
    r"|manager|builder|creator|facilitator|coordinator|librarian|dozent|lehr(er|kraft|ende|person)"
    r"|trainer|leit(er|ung)|betreuer|hilfskraft|beobachter|korrektor|enseignant|professeur"
    r"|tut(eur|rice)|correct(eur|rice)|format(eur|rice)|gestionnaire|concept(eur|rice)|charge"
    r"|auxiliaire|profesor|docent|gestor|dozier|lehrbeauftragt|monit(eur|rice)|intervenant"
)
_LEARNER = re.compile(
    r"stud|learner|pupil|participant|audit|member|teilnehm|schuler|horer|lernende|etudiant|eleve"
    r"|apprenant|alumn|aluno|deelnemer|cursist|leerling|elev|^s$"
)
_STARTS_A_NOTE = re.compile(
    r"(end of|generated|printed|exported|downloaded|confidential|ende der|erstellt"
    r"|gedruckt|exportiert|fin de|imprime|exporte)\b"
)


def label_reason(name_cells: list[str], other_cells: list[str], *, identified: bool) -> str | None:
    """For a row without an address, from the cells where a name would stand."""
    texts = [cell for cell in name_cells if any(map(str.isalpha, cell))]
    if len(texts) != 1:
        return None
    label = key(texts[0])
    has_figures = any(letter.isdigit() for cell in other_cells for letter in cell)
    if label in _ALSO_NAMES and (identified or not has_figures):
        return None
    if label in POINTS_LABELS:
        return "the points possible"
    return "a heading or a total" if label in _OTHER_LABELS else None


def staff_follow(row: list[str]) -> bool | None:
    """For a heading between the rows, such as "Staff" or "Students". None for any other row."""
    filled = [cell for cell in row if cell.strip()]
    if len(filled) != 1:
        return None
    if key(filled[0]) in _STAFF_HEADINGS:
        return True
    return False if _LEARNERS_FOLLOW.match(words(filled[0])) else None


def is_label(cell: str) -> bool:
    return key(cell) in POINTS_LABELS or key(cell) in _OTHER_LABELS


def is_note(name: str, *, others_have_ids: bool) -> bool:
    """For a row with nothing but a name, such as "Printed 2026-09-01" or "12 students"."""
    signs = r"^[#*(]|[:=\d]" if others_have_ids else r"^[#*(\d]|[:=]|\d{4}"
    marked = re.search(signs, name) or _STARTS_A_NOTE.match(words(name))
    return bool(marked) or not any(map(str.isalpha, name))


def is_test_account(name: str, username: str, role: str, *, has_id: bool) -> bool:
    if key(name) in _TEST_NAMES or key(role).removesuffix("enrollment") in _TEST_NAMES:
        return True
    if username.endswith("_previewuser") or re.search(r"_previewuser|\bzzdemo", name.lower()):
        return True
    # Canvas translates its test student's name, and gives it a long hexadecimal login.
    made_up = re.fullmatch(r"[0-9a-f]{32,}", username) and re.search(r"test|pr[ou]", words(name))
    return bool(made_up) and not has_id


def is_staff(role: str) -> bool | None:
    """None for a role that we do not know."""
    plain = words(role.replace(".", ""))
    if _STAFF.search(plain):
        return True
    return False if not plain or _LEARNER.search(plain) else None
