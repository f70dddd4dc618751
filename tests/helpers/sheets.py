"""Sample sheets, laid out as Canvas, Moodle and Brightspace write them."""

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (5501),Quiz (5502),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,25.00,5.00,(read only)
"Quillfeather, Ada",4101,S0001,aquill,Lab A,8.50,4.00,85.00
"Marrowby, Bo",4102,S0002,bmarrow,Lab A,,EX,
"Tansley, Zoë",4103,S0003,ztansley,Lab B,3.00,,30.00
"Student, Test",4199,,f00dcafe,Lab A,,,
"""
MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 7301","Ada Quillfeather",ada@example.edu,"Submitted for grading",,25.00,Yes,\
"Monday, 2 March 2026, 9:15 AM",-,"Well done,
Ada"
"Participant 7302","Bo Marrowby",bo@example.edu,"Submitted for grading",,25.00,Yes,\
"Monday, 2 March 2026, 11:40 PM",-,
"Participant 7303","Zoë Tansley",zoe@example.edu,"No submission",,25.00,Yes,-,-,
"""
GERMAN = """\
ID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,\
"Bewertung kann geändert werden","Zuletzt geändert (Abgabe)","Zuletzt geändert (Bewertung)"
Teilnehmer/in7301,"Ada Quillfeather",ada@example.edu,"Zur Bewertung abgegeben",,"25,00",Ja,\
"Montag, 2. März 2026, 09:15",-
Teilnehmer/in7302,"Bo Marrowby",bo@example.edu,"Keine Abgabe",,"25,00",Ja,-,-
"""
FRENCH = """\
Identifiant,"Nom complet","Numéro d’identification","Adresse de courriel",Statut,Note,\
"Note maximale","La note peut être modifiée","Dernière modification (travail remis)",\
"Dernière modification (note)"
Participant7301,"Ada Quillfeather",,ada@example.edu,Remis,,"25,00",Oui,"lundi 2 mars 2026, 09:15",-
Participant7302,"Bo Marrowby",,bo@example.edu,"Pas de travail remis","3,00","25,00",Oui,-,-
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Email,\
Lab 1 Points Grade <Numeric MaxPoints:20 Weight:5>,End-of-Line Indicator
#002,#klark,Lark,Kim,kim@example.edu,,#
#N0123456,#lmartin,Martin,Lu,lu@example.edu,,#
"""
GROUPS = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,\
Last modified (submission),Last modified (grade)
Participant 7301,Ada Quillfeather,ada@example.edu,Submitted,Team Red,,20,"2 March 2026, 9:15",-
Participant 7302,Bo Marrowby,bo@example.edu,Submitted,Team Red,,20,"2 March 2026, 9:15",-
Participant 12,Zoë Tansley,zoe@example.edu,No submission,Team Blue,,20,-,-
"""
