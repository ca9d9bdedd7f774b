"""The closed word classes of Czech, and the classes of nouns and verbs that decide a case."""

import re

from ...morphology.czech.sounds import words
from .features import ACC, DAT, GEN, INS, LOC

# A preposition's cases, the one for a place at rest first.
PREPOSITIONS: dict[str, tuple[int, ...]] = {
    word: cases
    for cases, listed in (
        (
            (GEN,),
            """bez beze do od ode u z ze kolem okolo vedle podle dle podél kromě krom během ohledně
               uprostřed uvnitř včetně vyjma namísto pomocí nedaleko poblíž poblíže stran
               blízko""",
        ),
        ((DAT,), "k ke ku proti oproti kvůli díky vůči navzdory"),
        ((DAT, GEN), "naproti blíž blíže"),
        ((ACC,), "pro přes skrz mimo"),
        ((LOC,), "při"),
        ((INS,), "s"),
        ((LOC, ACC), "v ve na o po"),
        ((INS, ACC), "za nad nade pod pode před přede mezi"),
    )
    for word in listed.split()
}
# These are adverbs too: "je poblíž".
ADVERBIAL_PREPOSITIONS = words("kolem okolo vedle nedaleko poblíž blízko blíž naproti uvnitř")
CONJUNCTIONS = words("a ale nebo anebo či ani avšak takže neboť nýbrž")
SUBORDINATORS = words(
    """že aby abych abyste abychom když kdyby kdybych kdybyste pokud jestli jestliže zda zdali
       protože jelikož ačkoli ačkoliv přestože zatímco kde kam kdy odkud kudy což jejíž jehož
       jejichž jenž jež níž němž nichž"""
)
AUXILIARIES = words("jsem jsi jsme jste bych bys by bychom byste")
WEAK_PRONOUNS = words("mi ti mu jí nám vám jim mě mne tě ho jej ji nás vás")
PRONOUNS = words(
    "to toto tohle já my vy on ona ono oni něco nic co kdo někdo nikdo vše ní něm něj nich ním nimi"
)
DETERMINERS = words("ten tento tenhle jeden všechen můj tvůj svůj náš váš její jeho jejich který")
ADVERBS = words(
    """tu tady zde tam sem také taky též i jen jenom pouze ještě už již asi celkem docela velmi
       velice moc dost příliš zcela spíš spíše třeba například bohužel ovšem však tedy tak právě
       dobře skvěle rychle lépe nejlépe snadno často vždy nikdy někdy dnes zítra včera nyní teď
       hned brzy pozdě ráno určitě jistě vůbec opravdu zhruba cca alespoň aspoň téměř skoro až
       nejvýše více víc méně nejméně nejvíce obvykle většinou zároveň navíc dále dokonce rovněž
       opět znovu zase snad možná prý ano ne jak proč kolik jako než ráda rád rádi raději radši
       daleko přímo pěšky autem líto prosím prostě doma domů nahoře dole zdarma stále pak potom
       levno draho sebou jich li zatím někde nikde všude přece naštěstí trochu dlouho
       hezky příště především nějak nikoli nikoliv samozřejmě dovnitř takhle zas přibližně
       loni letos"""
)
DEGREE_ADVERBS = words("velmi velice moc dost docela celkem příliš opravdu poměrně zcela vcelku")

# Present-tense verbs whose ending alone does not tell them from an adjective or a noun.
PRESENT = words(
    """má dá zná hledá dělá spadá připadá zajímá vítá čeká trvá začíná žádá počítá jedná volá
       přijímá otevírá zavírá odlétá přilétá přistává chystá potká pořádá koná skládá nazývá
       leží sídlí stojí patří hodí vaří zní musí smí umí ví záleží chybí líbí řadí slouží jezdí
       končí staví platí zaplatí tvoří soustředí činí vidí myslí dorazí vyrazí doporučí potěší
       ocení zastaví míří pobaví prosí věří sedí chodí hlásí podaří těší baví uvidí zkusí navštíví
       jí nají umožní zajistí zjistí potvrdí dovolí povolí letí odletí bydlí svítí fouká prší
       sněží rozumí stačí spojí přestoupí vystoupí nastoupí vyjde jede odjede přijede pojede
       dojede jde přijde půjde zajde najde vede bere vezme zve může chce začne nabídne nalezne
       dostane zůstane poskytne pomůže přeje užije hraje peče roste vybere
       pošle napíše řekne ukáže sežene
       chválí hodnotí cení tvrdí slíbí půjčí koupí uloží změní zruší pustí ušetří vrátí doufá
       omlouvá napadá říká"""
)
# These add -ejí or -ějí in the plural, where the singular's form is standard too.
PRESENT_IN_EJI = words("nabízí nachází pochází vychází prochází odjíždí přijíždí projíždí shání")

COPULA = re.compile(r"(ne)?(je|jsou|byl[aoiy]?|bude|budou|být|bývá|bývají)|není")
MODAL = re.compile(r"(ne)?(můž|moh|mus[íe]|smí|směj|směl|lze$|hodl)")
MODAL_ADJECTIVES = words("možné možno nemožné nutné nutno")
WISH = re.compile(r"(ne)?(chc[ei]|chtě[jl]|přej|přál|plánuj|touží|zkus|potřebuj)")
MOTION = re.compile(
    r"(ne)?((od|při|do|po|za|vy|pro|pře)?(jed[eou]|jel[aoiy]?$|jet$|jíždí|jížděj|jezd[ií])"
    r"|(za|při|do|ode)?(jd[eěu]|jdou|jít$|šel$|šl[aoiy]$)|půjd|(vy|do)ra[zž]|míř[ií]|směřuj"
    r"|(od|při|do|po)?(let[íě]|lét)|cestuj|cestovat|vyd(at|ejte)|dosta[nt]|odvez|dovez|pokračuj)"
)
INTRANSITIVE = re.compile(
    r"(ne)?(lež[íe]|sídl[ií]|stoj|stál|patř[ií]|zn[íě]|existuj|existoval|zbýv|zbyl|chyb[íě]"
    r"|připad|spad[áa]|vyhov|odpovíd|zajím[áa]|záleží|fung|zastav|stav[íě]|konč[ií]|začín|stač"
    r"|ček[áa])"
)
# What stands next to these verbs, in the sense that they have in dialogue.
VERB_CASES = (
    (
        re.compile(
            r"(ne)?(vol[áae]|zavol[áae]|děku[ji]|poděk|říkáte|rozum[íě]|věř[iít]|pomů|pomoh)"
        ),
        DAT,
    ),
    (re.compile(r"(ne)?(zept|ptá|ptej|týk|účastn|zúčastn|všim)"), GEN),
    (re.compile(r"(ne)?(dispon|zabýv|pyšn|chlub|pochlub|vyznač|proslul)"), INS),
)
HAS_RECIPIENT = re.compile(r"(ne)?(po(šl|sl|sí)|(na)?p([ií]š|sa)|řek|říct|sděl|před[eáa]|vyři)")
TAKES_LOCATIVE = re.compile(
    r"(ne)?(zálež|závis|trv[áa]|ví|vědě|mluv|hovoř|uvaž|přemýšl|slyš|informa|informu"
    r"|pochutn)"
)
TAKES_ACCUSATIVE = re.compile(
    r"(ne)?(zájem|jedn[áa]|jde$|jít$|šlo$|zept|ptá|ptej|ček[áae]|počk|kontakt|recenz|výhled"
    r"|odkaz|patř[ií]|řad[ií]|zaměř|specializ|soustřed|obra[ťc]|obrát|podív|těš[íit]|žád[áa]|požád)"
)
# These take an amount only with a preposition.
RANGING = re.compile(r"(ne)?pohyb(uj|ov)")
# Verbs that govern an infinitive and have a reflexive pronoun of their own.
OWNS_SE = re.compile(r"(ne)?(dá$|dal[oa]?$|dají$|chyst|rozhod|podař|snaž|pokus|hod[ií]|vyplat)")
OWNS_SI = re.compile(r"(ne)?(přej|přál|zkus|dovol|zaj[dí])")
NEEDS_SE = re.compile(r"na(obědvat|snídat|večeřet|svačit|jíst|pít)|(u|vy)(bytovat|koupat|spat)")
NEEDS_SI = re.compile(r"dát .+|(odpočinout|pochutnat|zaplavat|zahrát|zacvičit|užít|půjčit)\b.*")

# A name stays in the nominative after these: "v hotelu Evropa".
CLASSIFIERS = words(
    """restaurace restaurant podnik hospoda hostinec kavárna bar bistro pivnice vinárna cukrárna
       pizzerie jídelna bufet klub hotel hostel penzion motel kemp ubytovna chata apartmán resort
       obchod prodejna firma společnost značka banka lékárna nemocnice škola knihovna kino divadlo
       muzeum galerie hrad zámek park vlak rychlík expres spoj autobus tramvaj linka let loď film
       kniha román seriál hra píseň album pořad výstava festival model výrobek produkt aplikace
       tarif služba program tým kapela časopis stanice zastávka nádraží letiště terminál zařízení
       ubytování místo"""
)
# After these a place is in the nominative or, less often, in the same case: "ve městě Brně".
PLACE_CLASSIFIERS = words(
    """adresa ulice třída město městečko obec vesnice čtvrť část okres kraj stát země řeka hora
       ostrov jezero sídliště náměstí nábřeží směr destinace cíl"""
)
# After these a place is in the genitive or the nominative.
REGIONS = words("oblast lokalita lokace region zóna")
# A name that holds one word of a set needs no other before it: "Švejk restaurant".
SAME_CLASS = (words("restaurace restaurant"), words("ulice třída náměstí nábřeží"))
# A person's name shares the case of these: "k lékaři Horákovi".
TITLES = words("pan paní slečna doktor doktorka profesor inženýr kolega kolegyně autor režisér")
FEMALE_ROLE = re.compile(r"(kyně|[aá]řka|[oýé]rka|telka|[es]n?tka|nice|sestra)$")
GREETINGS = words("ahoj čau nazdar vítej vítejte sbohem")
# Without a noun after them, these are nouns: "pro 2 dospělé".
ADJECTIVAL_PEOPLE = words("dospělý nemocný")
# A noun after these adjectives is their complement: "známý pizzou".
GOVERNING_ADJECTIVES = words("plný známý proslulý podobný vzdálený blízký věrný určený přístupný")
# These take the accusative after "v".
WEEKDAYS = words("pondělí úterý středa čtvrtek pátek sobota neděle")
# What a venue or a person has, and its garden or its dishes do not.
CONTACTS = words("adresa číslo telefon psč e-mail email web kontakt")
NAMING = re.compile(r"jménem|názvem|jméno|název|(zvan|nazvan|nazývan|pojmenovan|jmenující)\w*")
# A genitive follows these: "adresa Ananty", "v době oběda".
RELATIONAL = words(
    """adresa číslo telefon psč kód e-mail email web stránka kontakt cena poloha umístění sídlo
       majitel hodnocení kapacita blízkost okolí sousedství centrum střed okraj dosah konec začátek
       doba čas odjezd příjezd odlet přílet zpoždění délka výběr seznam počet druh typ většina
       případ návštěva rezervace kvalita podoba hledisko výjimka"""
)
# What is high or low, where other things are dear or cheap.
MEASURES = words(
    "cena kategorie skupina úroveň hladina třída relace rozmezí rozpětí rozsah pásmo hodnocení "
    "kvalita sazba poplatek částka teplota rychlost standard"
)
DEGREES = re.compile(r"(\w+ )?(nízk|nižš|vysok|vyšš|střední|prostřední|mírn)\w*")
ORDINARY = re.compile(r"(normáln|běžn|průměrn|přijateln|dostupn|obvykl)\w+")
UNITS = words(
    "minuta hodina sekunda vteřina den noc týden měsíc rok metr kilometr koruna euro dolar "
    "procento libra tisíc milion miliarda"
)
JOURNEYS = words("cesta trasa jízda spoj spojení vlak autobus tramvaj let jízdenka lístek výlet")
PEOPLE = words(
    """dítě člověk host osoba rodina zákazník návštěvník student turista pes uživatel klient pacient
       lékař řidič kurýr cestující"""
)
# Other everyday nouns, so that their gender need not be guessed from an ending.
NOUNS = (
    CLASSIFIERS | PLACE_CLASSIFIERS | REGIONS | TITLES | RELATIONAL | MEASURES | UNITS | PEOPLE
) | words(
    """jídlo pokrm kuchyně strava specialita menu nápoj pivo víno káva snídaně oběd večeře svačina
       porce stůl pokoj lůžko postel koupelna sprcha bazén sauna zahrada terasa balkon výtah patro
       parkoviště parkování garáž recepce hvězdička hvězda byt dům budova věž most kostel výhled
       vůz vagon sedadlo jízdenka lístek vstupenka letenka přestup spojení nástupiště kolej cesta
       trasa jízda auto kolo nabídka možnost volba varianta výsledek položka záznam termín akce
       sleva vstup přístup zákaz zájem přednost požadavek podmínka potřeba preference představa
       informace otázka dotaz odpověď zpráva recenze jméno název systém databáze dispozice úvaha
       plán styl způsob atmosféra prostředí obsluha personál chuť pomoc kus bod stupeň věc
       vzdálenost památka atrakce pobyt zvíře připojení internet počasí"""
)
