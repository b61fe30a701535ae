"""What a column's heading means, in the languages of the platforms and of their users."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

Field = Literal[
    "name", "given", "family", "second_family", "email", "student_id", "username", "section", "role"
]
FIELD_LABELS: dict[Field, str] = {
    "name": "Full name",
    "given": "Given name",
    "family": "Family name",
    "second_family": "Second family name",
    "email": "Email",
    "student_id": "Student id",
    "username": "Username",
    "section": "Section",
    "role": "Role",
}

# A heading in an earlier group wins over one in a later group. Case, accents, spaces and
# punctuation do not count.
_HEADINGS: dict[Field, tuple[str, ...]] = {
    "name": (
        "full name, vollständiger name, voller name, nom complet, nombre completo, nome completo,"
        "vor- und nachname, vor- und zuname, vor- und familienname, legal name, full legal name,"
        "official name, volledige naam, nombre y apellidos, apellidos y nombre, nome e cognome,"
        "姓名, 氏名, фио",
        "name, names, nom, nombre, nombres, nome, naam, namn, navn, nimi, 名前, 이름, 성명",
        "student, students, learner, participant, pupil, sortable name, display name, person,"
        "teilnehmer, teilnehmer/in, studierende, studierender, student/in, schüler, schüler/in,"
        "étudiant, étudiant(e), étudiante, élève, apprenant, estudiante, alumno, alumno/a, aluno,"
        "studente, nominativo, deelnemer, leerling, teilnehmername, studentenname, schülername",
        "preferred name, chosen name, attendee, attendee name, member, member name, trainee,"
        "trainee name, candidate, candidate name, anzeigename, nom affiché, nom d'usage, stagiaire",
    ),
    "given": (
        "first name, first names, first name(s), given name, given names, given name(s), forename,"
        "forenames, forename(s), first, given, fname, first middle, legal first name, vorname,"
        "vornamen, vorname(n), prénom, prénoms, prénom(s), nombre de pila, primeiro nome,"
        "nome próprio, voornaam, förnamn, fornavn, etunimi, imię, jméno, имя, 名,"
        "christian name, name (first)",
        "preferred first name, other names, prénom usuel, rufname, roepnaam",
    ),
    "family": (
        "last name, last names, family name, surname, surnames, last, family, lname,"
        "legal last name, nachname, familienname, zuname, nom de famille, apellido,"
        "apellidos, apellido(s), primer apellido, apellido 1, apellido paterno, cognome,"
        "sobrenome, apelido, achternaam, efternamn, etternavn, efternavn, sukunimi, nazwisko,"
        "příjmení, фамилия, 姓, 姓氏, name (last), nom patronymique",
    ),
    "second_family": ("segundo apellido, apellido 2, apellido materno",),
    "email": (
        "email, email address, email addresses, emails, mail, mail address, email id,"
        "e-mail-adresse, mailadresse, courriel, adresse de courriel, adresse courriel, mél,"
        "adresse e-mail, adresse mail, adresse électronique, adresse de messagerie, correo,"
        "correo electrónico, dirección de correo, dirección de correo electrónico, indirizzo email,"
        "posta elettronica, endereço de email, e-mailadres, e-post, e-postadress, e-postadresse,"
        "sähköposti, sähköpostiosoite, адрес электронной почты, メールアドレス, 电子邮件, 邮箱",
        "school email, university email, campus email, institutional email, college email,"
        "primary email, uni-mail, hochschul-e-mail, courriel institutionnel",
    ),
    "student_id": (
        "student id, stud id, stud no, stud nr, student number,"
        "student no, student nr, student num, student id number, sid,"
        "sis user id, sis id, org defined id, learner id, matriculation number, matric no,"
        "matric number, registration number, reg no, roll number, roll no, enrolment number,"
        "enrollment number, university id, campus id, banner id, emplid, uin, matrikelnummer,"
        "matrikelnr, matrikel, matr.-nr, mtknr, studierenden-id, studenten-id, teilnehmer-id,"
        "kursteilnehmer-id, studierendennummer, studentennummer, schülernummer,"
        "organisationsdefinierte id, numéro étudiant, numéro d'étudiant, n° étudiant,"
        "n° d'étudiant, no étudiant, no d'étudiant, num étudiant, numéro de l'étudiant,"
        "code étudiant, id étudiant, id d'étudiant, id de l'étudiant, identifiant étudiant,"
        "identifiant de l'étudiant, matricule, numéro de matricule, code permanent,"
        "id défini par l'organisation, code défini par l'organisation, matrícula,"
        "número de matrícula, id de estudiante, id del estudiante, id de alumno, id del alumno,"
        "número de estudiante, código de estudiante, matricola, numero di matricola,"
        "número de aluno, studentnummer, opiskelijanumero, nr albumu, numer indeksu,"
        "studenten-nr, studierenden-nr, schüler-nr, matr.-nummer, immatrikulationsnummer,"
        "code apogée, n° apogée, numéro apogée, 学号, 学籍番号",
        "id number, id no, id nr, identification number, id-nummer, numéro d'identification,"
        "n° d'identification, número de id, número de identificación, codice identificativo,"
        "número de identificação, numer id, numéro id, school id, candidate number, cwid",
        "id",
        "uid, pid, ine, n° ine, kennnummer",
    ),
    "username": (
        "username, sis login id, login, login id, login name, netid, benutzername, anmeldename,"
        "nom d'utilisateur, nombre de usuario, nome utente, nome de usuário, gebruikersnaam,"
        "användarnamn, brukernavn",
        "user id, user, benutzerkennung, kennung, identifiant, usuario",
    ),
    "section": (
        "section, sections, section name, abschnitt, sección, sezione, sectie, seção, turma",
        "group, groups, lab, lab section, tutorial, gruppe, gruppen, übungsgruppe, groupe,"
        "groupes, grupo, grupos, gruppo, gruppi, groep",
    ),
    "role": (
        "role, roles, course role, user role, role name, enrollment type, user type, rolle,"
        "role1, rollen, rol, ruolo, ruoli, papel, função",
        "type, status, statut, function, fonction, funktion, position, typ",
    ),
}
_OF_THE_STUDENT = re.compile(
    r"^(student|learner|participant|pupil|your)(s? (s )?)?"
    r"| (of (the )?student|(de l |d )?(etudiante?|eleve)|de[ls]? (estudiante|alumno|aluno)"
    r"|de[rs] (studierenden|studenten|teilnehmers))$"
)
_ANY_EMAIL = re.compile(r"\b(e ?mail|mail|courriel|correo)")
_ANY_ID = re.compile(
    r"^(student|matri[ck]\w*) (?!.*(phone|mobile|cell|contact|zip|post|room|seat|group|section))"
    r".*\b(id|number|no|nr|code)$"
)
SOMEONE_ELSE = re.compile(
    r"parent|guardian|advis[eo]r|teacher|instructor|tutor|supervisor|emergency|manager|mentor"
    r"|eltern|erziehung|betreuer|dozent|lehrer|tuteur|enseignant|responsable|padre|madre"
)
_LONGEST_HEADING = 80


def words(text: str) -> str:
    """Lower case, without accents, and with one space in place of any punctuation."""
    letters = unicodedata.normalize("NFKD", text.replace("º", "").replace("#", " no ").casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W_]+", bare))


def key(text: str) -> str:
    return words(text).replace(" ", "")


def keys(listed: str) -> frozenset[str]:
    return frozenset(map(key, listed.split(",")))


_MEANINGS: dict[str, tuple[Field, int]] = {
    heading: (field, rank)
    for field, groups in _HEADINGS.items()
    for rank, group in enumerate(groups)
    for heading in keys(group)
}


@lru_cache(maxsize=4096)
def meaning(heading: str) -> tuple[Field, int] | None:
    """The field, and a rank: the lower, the surer."""
    if len(heading) > _LONGEST_HEADING:
        return None
    whole = words(heading.lstrip("# "))
    without_remark = words(re.sub(r"\s*[(\[].*[)\]]\W*$", "", heading))
    for form in (whole, without_remark, _OF_THE_STUDENT.sub("", without_remark)):
        if found := _MEANINGS.get(form.replace(" ", "")):
            # "Email (parent)" is not the learner's, and "Lab (5101)" is a column of grades.
            remark = whole.removeprefix(without_remark) if form != whole else ""
            is_grade = found[0] in ("section", "name") and re.search(r"\d", remark)
            return None if SOMEONE_ELSE.search(remark) or is_grade else found
    if "/" in heading and (found := _in_each_language(heading.split("/"))):
        return found
    if name_order(heading):
        return "name", 0
    if "@" in heading or SOMEONE_ELSE.search(whole) or len(whole.split()) > 4:
        return None
    if re.search(r"[,;\t|]", heading):
        return None
    if _ANY_ID.search(whole):
        return "student_id", 1
    return ("email", 2) if _ANY_EMAIL.search(whole) else None


def _in_each_language(headings: list[str]) -> tuple[Field, int] | None:
    """For a heading such as "Prénom / First name"."""
    found = list(filter(None, map(meaning, headings)))
    agree = len(found) == len(headings) and len({field for field, _ in found}) == 1
    return min(found) if agree else None


def name_order(heading: str) -> Literal["given", "family"] | None:
    """Which part comes first under a heading that names both, such as "Nom Prénom"."""
    parts = [x for x in words(heading).split() if x not in ("and", "und", "et", "y", "e", "vor")]
    for cut in range(1, len(parts)):
        halves = (_MEANINGS.get("".join(half), ("",))[0] for half in (parts[:cut], parts[cut:]))
        match tuple(halves):
            case ("family" | "name", "given"):
                return "family"
            case ("given" | "name", "family") | ("given", "name"):
                return "given"
    return None


def header_strength(cells: Iterable[str]) -> int:
    """How many different things that identify a person these cells name."""
    return len({found[0] for cell in cells if (found := meaning(cell))} - {"section", "role"})
