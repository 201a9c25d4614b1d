import pytest

from app.errors import InvalidError
from app.formats.class_list import read_class_list

INES, LI = "ines@example.org", "li@example.org"
CLASS = [("Inès Roy", "2001", INES), ("Li Na", "2002", LI)]
BODY = f"Inès Roy,2001,{INES}\nLi Na,2002,{LI}\n"
CLEAN = f"name,id,email\n{BODY}"
SAVED = {
    "clean": CLEAN,
    "semicolons": "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
    "pasted": CLEAN.replace(",", "\t"),
    "declared": "sep=|\n" + CLEAN.replace(",", "|"),
    "titles": f"Games; spring,,\nTaught by,Dr O,\n,,\n{CLEAN}",
    "footers": f"{CLEAN}Total,4003,\n,,\nOverall average,,\nExported on 1 May\n2 students",
    "a footer in two cells": f"{CLEAN}Printed by:,Dr O\nAverage,,B+",
    "joined twice": f"name,id,email\nInès Roy,2001,{INES}\nname,id,email\nLi Na,2002,{LI}",
    "subheadings": f"name,id,email\nGroup A\nInès Roy,2001,{INES}\nGroup B\nLi Na,2002,{LI}",
    "fenced": f"```csv\n{CLEAN}```",
    "accents apart": CLEAN.replace("è", "e\u0300"),
    "no header": BODY,
    "no header, with a title": f"Games 101\n{BODY}Total,2",
    "no header, with marks": f"1,{INES},Inès Roy,2001,67.5,B+\n2,{LI},Li Na,2002,100,A",
    "pandas": f",Student Name,Student No.,E-mail\n0,Inès Roy,2001.0,{INES}\n1,Li Na,2002.0,{LI}",
    "Moodle": (
        '"First name",Surname,"ID number",Institution,"Email address","Course total (Real)"\n'
        f"Inès,Roy,2001,,{INES},67.5\nLi,Na,2002,,{LI},-"
    ),
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (17),Current Score\n"
        ",,,,,Manual Posting,\n    Points Possible,,,,,10.00,(read only)\n"
        f'"Roy, Inès",51,2001,{INES},A,7,70\n"Na, Li",52,2002,{LI},A,,\n"Student, Test",53,,x,A,,'
    ),
    "Canvas in German": (
        "Student;ID;SIS User ID;SIS Login ID;Section;Quiz (17)\n    Mögliche Punkte;;;;;10,00\n"
        f"Roy, Inès;51;2001;{INES};A;7,5\nNa, Li;52;2002;{LI};A;\nTestteilnehmer;53;;{'a1' * 20};A;"
    ),
    "Blackboard": (
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\t"Total [Pts: 9] |7"\n'
        f'"Roy"\t"Inès"\t"{INES}"\t"2001"\t"2025-01-02 10:00"\t""\n"Na"\t"Li"\t"{LI}"\t"2002"\n'
        '"O_PreviewUser"\t"Dr"\t"o_previewuser"\t""'
    ),
    "Brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n"
        f"#2001,#iroy,Roy,Inès,{INES},#\n#2002,#lna,Na,Li,{LI},#"
    ),
    "with staff": (
        "Name,ID,Email,Role\nDr O,7,o@example.org,Instructor\nKim Ta,8,kim@example.org,TA\n"
        f'Inès Roy,2001,{INES},Student\nLi Na,2002,{LI},"Student, Tutor"'
    ),
    "German Excel": f"Name;Vorname;Matr.-Nr.;Mail;Note\nRoy;Inès;2001;{INES};1,3\nNa;Li;2002;{LI}",
    "Spanish": f"Nombre,Apellido(s),Número de ID,Correo\nInès,Roy,2001,{INES}\nLi,Na,2002,{LI}",
    "Google Forms": (
        "Timestamp,Email Address,Your name,Student number\n"
        f"1/2/2025 10:00:00,{INES},Inès Roy,2001\n1/2/2025 10:05:00,{LI},Li Na,2002"
    ),
    "name and a part": f"Name,First name,ID,Email\nInès Roy,Inès,2001,{INES}\nLi Na,Li,2002,{LI}",
}


def read(text, **options):
    students, _ = read_class_list(text, **options)
    return [(student.name, student.student_id, student.email) for student in students]


def names(text, **options):
    return [name for name, _, _ in read(text, **options)]


@pytest.mark.parametrize("kind", SAVED)
def test_the_same_students_however_saved(kind):
    assert read(SAVED[kind]) == CLASS


def test_the_notes_say_how_it_was_read():
    assert read_class_list(SAVED["Canvas"])[1] == [
        "Read names from 'Student' (with 'Last, First' turned), student numbers from "
        "'SIS User ID' and e-mails from 'SIS Login ID'.",
        "Skipped line 2 as a row without a student: 'Manual Posting'.",
        "Skipped line 3 as a row without a student: 'Points Possible 10.00 (read only)'.",
        "Skipped line 6 as a row without a student: 'Student, Test 53 x A'.",
    ]


@pytest.mark.parametrize(
    "listed",
    [
        ["Ada"],
        ["Turing, Alan", "King, Martin, Jr.", "Nan", "Jo Calliste", "🦊", "王伟"],
        [f"Student {number}" for number in range(1, 1002)],
        ["Group 1", "Group 2", "Group 3"],
        ["Group A", "Group B"],
        ["Li Na (2002)", "Li Na (2003)", "Ada", "Alan", "R2D2"],
    ],
    ids=range(6),
)
@pytest.mark.parametrize("above", ["", "Name\n", "Games 101\n\nStudents:\n"])
def test_a_name_on_each_line(above, listed):
    assert names(above + "\n".join(listed)) == listed


@pytest.mark.parametrize(
    "title", ["Games 101\nSpring 2025", "Class list", "# spring", "Seminar, spring"]
)
def test_a_title_and_a_total_in_a_plain_list(title):
    assert names(f"{title}\nAda\nAlan\nTotal: 2") == ["Ada", "Alan"]


def test_students_are_not_mistaken_for_anything_else():
    assert names(f"first,last,email\nSum,Mean,{INES}\nLi,Na,") == ["Sum Mean", "Li Na"]
    assert names(f"{CLEAN}Late Comer") == ["Inès Roy", "Li Na", "Late Comer"]
    assert read('Student,ID,Section\n"Na, Li",52,A') == [("Li Na", None, None)]


@pytest.mark.parametrize("nothing", ["", "-", "n/a", "#N/A", "#REF!", "NaN", "NULL"])
def test_a_missing_number_is_no_number(nothing):
    assert read(f"name,id\nAda,{nothing}\nAlan,7") == [("Ada", None, None), ("Alan", "7", None)]


def test_chosen_columns_and_delimiter():
    text = "Games\nKutsumanimi;Suku;ID\nLi;Na;2002"
    assert read(text, columns=["kutsumanimi", "SUKU"], delimiter=";") == [("Li Na", "2002", None)]
    assert names(CLEAN, columns=["name", "id"]) == ["Inès Roy 2001", "Li Na 2002"]
    assert names(CLEAN, columns=["id"]) == ["2001", "2002"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Wer,Kennung\nLi Na,2002", {}, "line 1: .* columns 'Wer', 'Kennung' hold the names"),
        (f"Team,Email\nRed,{LI}", {}, "columns 'Team', 'Email'"),
        ("First name,Suku\nLi,Na", {}, "columns 'First name', 'Suku'"),
        ("Name,Name\nLi,Na", {}, "columns 'Name', 'Name'"),
        ("Student,Mark\n2001,A\n2002,B", {}, "columns 'Student', 'Mark'"),
        ("Li,Na,2002\nInès,Roy,2001", {}, "columns 'Li', 'Na', '2002' .* add a header"),
        ("Li Na,2002,Student\nInès Roy,2001,Student", {}, "add a header"),
        ("Li Na,2002,Student\nInès Roy,2001,Tutor", {}, "add a header"),
        ("Li Na,Physics\nInès Roy,Law", {}, "add a header"),
        (f"Games\n{BODY}", {}, "line 1: 'Games' may be a title or a name"),
        (f"{CLEAN}\nDr O", {}, "line 5: 'Dr O' may be a remark or a name"),
        ("Ada\nAlan\nName\nZoë", {}, "line 3: this is a header, but line 1"),
        (f"Ada\n{LI}", {}, "line 2: .* is not a name"),
        (f"Li Na <{LI}>", {}, "is not a name"),
        ("2001\n2002", {}, "line 1: '2001' is not a name"),
        ("Li Na 2002\nInès Roy 2001", {}, "is not a name"),
        ("Li Na;2002", {"delimiter": ","}, "check the delimiter"),
        (f"name,id,email\nNa, Li,2002,{LI}", {}, "line 2: this row has 4 cells"),
        ('name,note\nAda,"late\nAlan,', {}, "quotation mark"),
        ("name,id\nAda,2.02401E+11", {}, "line 2: a spreadsheet has rounded"),
        (CLEAN, {"columns": ["email"]}, "is not a name"),
        (CLEAN, {"columns": ["who"]}, "'who'; there are 'name', 'id', 'email'"),
    ],
)
def test_refusals(text, options, message):
    with pytest.raises(InvalidError, match=message):
        read(text, **options)


@pytest.mark.parametrize(
    "row",
    ["20231001  Ann Lee   55", "1001 Ann Lee", "1. Ann Lee", "Ann Lee   55", "Ann Lee s1234567"],
)
def test_a_row_that_only_spaces_divide_is_no_name(row):
    with pytest.raises(InvalidError, match="is not a name"):
        read_class_list(f"Cy Fox\n{row}\nDi Roe\n")
