"""Common nouns whose gender or pattern their ending does not give away. Model-written."""

from .sounds import endings, pairs, words

# Gender and cases 1 to 7 of the singular, then of the plural. "/" separates variants.
IRREGULAR = {
    row.split()[1]: row.split()
    for row in """
    M člověk člověka člověku/člověkovi člověka člověče člověku/člověkovi člověkem \
        M lidé lidí lidem lidi lidé lidech lidmi
    N dítě dítěte dítěti dítě dítě dítěti dítětem F děti dětí dětem děti děti dětech dětmi
    M přítel přítele příteli/přítelovi přítele příteli příteli/přítelovi přítelem \
        M přátelé přátel přátelům přátele přátelé přátelích přáteli
    M nepřítel nepřítele nepříteli nepřítele nepříteli nepříteli nepřítelem \
        M nepřátelé nepřátel nepřátelům nepřátele nepřátelé nepřátelích nepřáteli
    M pán pána pánu/pánovi pána pane pánu/pánovi pánem \
        M pánové/páni pánů pánům pány pánové/páni pánech pány
    M host hosta hostovi/hostu hosta hoste hostovi/hostu hostem \
        M hosté/hosti hostů/hostí hostům hosty hosté/hosti hostech hosty
    M kůň koně koni/koňovi koně koni koni/koňovi koněm \
        M koně koní/koňů koním/koňům koně koně koních koňmi/koni
    M kněz kněze knězi kněze kněže knězi knězem M kněží kněží kněžím kněze kněží kněžích kněžími
    M bůh boha bohu boha bože bohu bohem M bohové bohů bohům bohy bohové bozích bohy
    M kníže knížete knížeti knížete kníže knížeti knížetem \
        N knížata knížat knížatům knížata knížata knížatech knížaty
    M hrabě hraběte hraběti hraběte hrabě hraběti hrabětem \
        N hrabata hrabat hrabatům hrabata hrabata hrabatech hrabaty
    F paní paní paní paní paní paní paní F paní paní paním paní paní paních paními
    F dcera dcery dceři dceru dcero dceři dcerou F dcery dcer dcerám dcery dcery dcerách dcerami
    F ruka ruky ruce ruku ruko ruce rukou F ruce rukou rukám ruce ruce rukou/rukách rukama
    F noha nohy noze nohu noho noze nohou F nohy nohou/noh nohám nohy nohy nohou/nohách nohama
    F práce práce práci práci práce práci prací F práce prací pracím práce práce pracích pracemi
    N oko oka oku oko oko oku okem F oči očí očím oči oči očích očima
    N ucho ucha uchu ucho ucho uchu uchem F uši uší uším uši uši uších ušima
    N vejce vejce vejci vejce vejce vejci vejcem N vejce vajec vejcím vejce vejce vejcích vejci
    N datum data datu datum datum datu datem N data dat datům data data datech daty
    I den dne dni/dnu den dne dni/dnu dnem I dny/dni dnů/dní dnům dny/dni dny/dni dnech dny
    I týden týdne týdnu/týdni týden týdne týdnu/týdni týdnem \
        I týdny týdnů týdnům týdny týdny týdnech týdny
    I rok roku/roka roku rok roku roce/roku rokem \
        I roky roků/let rokům roky roky letech/rocích roky/lety
    I software softwaru softwaru software software softwaru softwarem \
        I softwary softwarů softwarům softwary softwary softwarech softwary
    I hardware hardwaru hardwaru hardware hardware hardwaru hardwarem \
        I hardwary hardwarů hardwarům hardwary hardwary hardwarech hardwary
    I peníz peníze penízi peníz penízi penízi penízem \
        I peníze peněz penězům peníze peníze penězích penězi
    """.strip().splitlines()
}
IRREGULAR_PLURALS = {
    row.split()[1]: row.split()
    for row in """
    F dveře dveří dveřím dveře dveře dveřích dveřmi
    F vánoce vánoc vánocům vánoce vánoce vánocích vánocemi/vánoci
    F velikonoce velikonoc velikonocům velikonoce velikonoce velikonocích velikonocemi
    F plíce plic plicím plíce plíce plicích plícemi
    N záda zad zádům záda záda zádech zády
    N játra jater játrům játra játra játrech játry
    N léta let letům léta léta letech lety
    M rodiče rodičů rodičům rodiče rodiče rodičích rodiči
    M lidi lidí lidem lidi lidi lidech lidmi
    I košíře košíř/košířů košířům košíře košíře košířích košířemi
    I háje hájů hájům háje háje hájích háji
    I řepy řep řepům řepy řepy řepích/řepech řepy
    I kbely kbel kbelům kbely kbely kbelích/kbelech kbely
    I hlubočepy hlubočep hlubočepům hlubočepy hlubočepy hlubočepích/hlubočepech hlubočepy
    F krkonoše krkonoš/krkonoší krkonoším krkonoše krkonoše krkonoších krkonošemi
    I beskydy beskyd beskydům beskydy beskydy beskydech beskydy
    I doksy doks doksům doksy doksy doksech doksy
    I úvaly úval úvalům úvaly úvaly úvalech úvaly
    I uhry uher uhrám uhry uhry uhrách uhrami
    """.strip().splitlines()
} | {word: row[8:] for row in IRREGULAR.values() for word in row[9].split("/") if word != row[1]}

# Animals, with the other creatures that venues are named after.
ANIMALS = words("""
    pes kocour lev tygr medvěd vlk jelen srnec daněk kanec zajíc králík ježek krtek bobr jezevec rys
    slon velbloud osel kozel beran beránek býk vůl vepř kohout kohoutek kačer houser krocan páv pták
    orel sokol jestřáb havran holub vrabec čáp slavík skřivan kos drozd datel papoušek bažant tučňák
    pelikán plameňák kapr pstruh losos sumec candát úhoř okoun tuňák žralok delfín rak krab humr
    šnek had červ brouk motýl mravenec pavouk komár čmelák cvrček krokodýl hroch nosorožec bizon
    buvol zubr klokan lenochod gepard levhart jaguár potkan křeček netopýr mamut dinosaurus
    jednorožec koník koníček oslík pejsek medvídek zajíček ptáček slavíček anděl čert drak tuleň
    pavián mlok pštros kojot šimpanz kolibřík kůň hřebec poník oř kozlík kanár kanárek vrabčák
    strakapoud stehlík sýček výr krkavec racek kormorán ledňáček dudek tetřev sup kondor fénix gryf
    panter mýval tchoř sysel svišť sob kamzík muflon jezevčík pudl buldok ohař chrt ovčák kačák
    čuník pašík vorvaň mrož lín cejn kapřík sleď žabák ještěr leguán chameleon škorpion štír roháč
    slimák hlemýžď
""")
ANIMATE = ANIMALS | words("""
    pan pán muž syn bratr otec manžel soused vnuk kluk chlap chlapec hoch strýc bratranec synovec
    dědeček tatínek ženich švagr tchán kmotr kamarád král princ císař papež biskup arcibiskup
    kardinál opat mnich farář rabín šlechtic rytíř baron lord sir car sultán mistr magistr ministr
    premiér generál admirál maršál kapitán major seržant voják vojín policajt šéf boss lídr partner
    klient pacient agent student kuchař číšník barman vrah lupič zloděj pirát kandidát advokát
    diplomat demokrat byrokrat adresát delegát laureát akrobat architekt expert pilot patriot idiot
    atlet astronaut kosmonaut fotograf choreograf filozof filosof ekonom astronom agronom gastronom
    chirurg dramaturg pedagog psychiatr pediatr detektiv fanoušek divák svědek předek potomek sedlák
    žák posel ďábel duch skřítek trpaslík obr vodník blázen šašek klaun kat génius člen občan host
    vězeň učeň rodič dědic vítěz mudrc soupeř rival sluha senior junior amatér profesionál
    intelektuál liberál radikál kritik politik technik mechanik chemik fyzik matematik historik
    akademik katolík klasik romantik alkoholik diabetik celiak analytik informatik teoretik praktik
    skeptik fanatik elektrikář vegan vegetarián gurmán labužník veterán kaplan děkan hejtman kurýr
    inženýr pionýr šofér kavalír konšel kmet rek čech němec rus polák slovák maďar rakušan ital
    španěl francouz angličan američan švéd nor dán fin řek turek arab žid rom ind indián bulhar
    rumun srb chorvat švýcar brit ir skot kelt slovan živočich tvor savec sládek řezník pekař mlynář
    kovář rybář myslivec hajný pastýř námořník poutník tulák golem šéfkuchař zákazník návštěvník
    turista milenec snoubenec dobrodruh soudruh prorok otrok apoštol patron šampion šampión špion
    špión favorit titán tyran upír démon robot doktor profesor docent prezident president senátor
    rektor autor sponzor kancléř důchodce hráč posluchač kopáč holič řidič prodavač topič hasič
    volič boháč rváč uklízeč děd chuligán boxer trenér manažer reportér dealer tenor logik dravec
    jezdec lovec kupec plavec běžec borec chodec stařec vdovec žebrák hlupák darebák kuřák nekuřák
    mazlíček miláček drahoušek vnouček bratříček strýček kmotříček človíček panáček mužíček staříček
    stařeček dědoušek nováček školáček prvňáček andílek čertík kašpárek hlídač sběrač stěhovač malíř
    natěrač svářeč sazeč střihač vyhazovač vypravěč překladatel sommelier someliér barista kouč
    lektor mentor kantor tutor primátor recenzent bratránek kamarádíček teenager influencer designer
    developer bloger youtuber outsider farmaceut terapeut fyzioterapeut adept kadet šerif gentleman
    lokaj pohodář jubilant manžílek zeť pasažér abonent
""")
# The endings that mostly name people; INANIMATE lists the things that have them too.
ANIMATE_ENDINGS = endings("""
    tel ař ář íř éř ér ýr ník ant ent log ák ovec anec enec inec ivec elec ělec ezec edec ědec erec
    orec opec ujec azec ezdec upec mec átor ektor aktor uktor ditor estor izor esor ončík nčík učík
    ťan ďan ňan čan šan řan žan jan lan
""")
INANIMATE = words("""
    hotel motel hostel kostel pytel kotel jetel pastel kartel ukazatel jmenovatel čitatel kalendář
    polštář oltář formulář adresář inventář seminář komentář scénář slabikář snář herbář sazebník
    itinerář breviář exemplář talíř pilíř hmoždíř vějíř krunýř límec interiér exteriér ateliér
    bariér kontejner žánr sýr chodník rybník pomník památník slovník deník týdeník měsíčník ročník
    ceník seník kurník podnik zánik vznik únik průnik piknik ručník kapesník deštník slunečník
    skleník botník šatník perník trávník zákoník dotazník zápisník sborník věstník zpěvník jízdník
    nárazník blatník zásobník trojúhelník obdélník čtyřúhelník rovník poledník obratník větrník
    jídelník zvěrokruh kotník hrudník konečník zobák věžák panelák činžák obývák spacák sporák maják
    bodák hořák vrták šroubovák naviják padák věšák tabák koňak tahák smažák tatarák dřevák svícen
    měřák liják leták modrák restaurant kvadrant diamant briliant variant kontinent moment dokument
    argument experiment parlament element fragment segment cement sortiment talent patent koeficient
    procent cent akcent incident event management monument ornament nástroj instrument pigment
    sediment orient grant croissant deodorant volant foliant transparent testament temperament
    komponent kontingent ekvivalent advent konvent dialog katalog monolog prolog epilog blog slog
    stan plán lan župan tulipán vulkán banán oceán organ orgán kaštan metan propan uran pergamen
    slogan karavan sedan divan šafrán marcipán tympan lampion hostinec kopec palec čtverec kotec
    věnec zvonec hrnec konec rámec vzorec válec koberec lívanec mazanec ranec sirotčinec zvěřinec
    blázinec chudobinec tanec řetězec odstavec sloupec ledovec pískovec vápenec jalovec stolec
    růženec prstenec prosinec červenec štětec terč čepec sektor faktor traktor reaktor vektor
    projektor detektor kolektor konektor reflektor generátor radiátor ventilátor regulátor indikátor
    transformátor akumulátor katalyzátor eskalátor simulátor kalkulátor monitor procesor kompresor
    televizor prostor počítač vysavač přijímač vysílač vypínač spínač přepínač ovladač ovládač
    překladač prohlížeč zapalovač zesilovač vyhledávač koláč pekáč květináč bič míč klíč rýč chladič
    měnič nosič vařič jistič vodič tlumič ohřívač bodláč kartáč plášť déšť gauč kříž nůž koš guláš
    tác palác měsíc tisíc pepř keř kraj čaj háj ráj olej stroj pokoj nápoj zdroj boj přístroj výdej
    prodej děj hokej turnaj konvoj vývoj rozvoj postoj spoj displej cíl kužel chmel uhel stupeň oheň
    peň kořen pramen kámen plamen řemen hřeben kmen ječmen třmen splav brunch lunch sendvič punč
    boršč kýč pláč smeč adaptér botel hák rozcestník záznamník pilník cedník vápník bramborák valník
    areál apartmán autokemp kemp bufet salon salonek dům byt zámek klášter chrám institut ústav
    spolek svaz sbor soubor tým fond magazín časopis portál projekt program model systém pohár
    expres rychlík vlak terminál pavilon komplex obchod sklad servis autoservis bazar butik lokál
    šenk výčep sklep gril kabaret biograf akvapark aquapark okres region kanál tunel průliv záliv
    mys vodopád ležák moučník chlebník popelník čajník náhrdelník nátělník zimník sedák lehák
    kulečník taxík foťák mrazák sušák lišejník rakytník pomerančovník citroník fíkovník olivovník
    kávovník čajovník ořešák špekáček motorest toustovač dřevník včelník holubník trojzubec nákladák
    osobák dvoják skicák
""")
# Feminine nouns that end in a consonant: those declined like "píseň", then those like "kost".
LIKE_PISEN = words("""
    obec pec klec tvrz mez hráz ocel postel kancelář tvář zář páteř zbroj kolej alej závěj tramvaj
    stáj výzbroj výstroj orchidej galej epopej trofej esej věž mříž pláž garáž masáž montáž reportáž
    pasáž etáž stáž tíž zátěž soutěž krádež mládež drůbež výdrž nádrž loupež svěž rohož spíž číš
    skrýš plíseň tůň dlaň daň zbraň stráň pláň laň síň předsíň skříň kuchyň jabloň dáseň loď káď měď
    poušť spoušť houšť tříšť síť pouť labuť huť nať trať závrať úběl koupel prdel faleš zem šíř
    výheň žluč louč křeč tyč hůl pečeť úroveň čtvrť laboratoř konzervatoř observatoř kyčel petržel
    závěť beznaděj
""")
LIKE_KOST = words("""
    věc řeč noc půlnoc moc pomoc nemoc velmoc sůl myš veš lež zeď ves čest pověst neřest bolest
    ctnost lest část součást účast oblast vlast past mast slast strast propast chuť paměť oběť smrt
    nit pleť odpověď výpověď předpověď zpověď nápověď směs mysl běl pěst hrst srst plst nenávist
    závist kořist čelist zvěst ratolest rukojeť zvěř čeleď
""")
# Of those, the ones that have -ím, -ích, -emi in the plural.
SOFT_PLURAL = words("""
    noc půlnoc moc pomoc velmoc myš veš lež ves chuť pleť nit mysl sůl nemoc
""")
MASCULINE_OST = words("most host chvost porost dorost post kompost skvost nerost výrost mlžost")
MASCULINE_EV = words("název objev projev zjev jev lev šev ohřev výlev nálev příliv výsev kyjev")
MASCULINE_A = words("""
    předseda místopředseda starosta místostarosta kolega hrdina táta děda strejda sluha vévoda
    přednosta pantáta bandita husita jezuita poeta despota patriarcha monarcha paša maharádža ničema
    popleta nešika brácha invalida gazda bača barista
""")
FEMININE_ISTA = words("arista lista vista krista")
MASCULINE_E = endings("""
    soudce správce vůdce průvodce zástupce tvůrce dárce rádce ochránce obránce zastánce výrobce
    prodejce dopravce přepravce zájemce nájemce příjemce důchodce vládce strážce žalobce obhájce
    odpůrce původce dozorce vynálezce zrádce svůdce škůdce plátce nástupce předchůdce vývozce
    dovozce poradce nálezce únosce
""")
NEUTER_E = words("""
    moře pole srdce nebe slunce ovoce poledne dopoledne odpoledne labe lože citoslovce líce hoře
""")
LIKE_KURE = words("""
    kuře kotě štěně tele prase sele house kůzle jehně hříbě zvíře děvče mládě ptáče kachně káče
    vnouče dvojče batole nemluvně rajče koště poupě doupě lvíče slůně medvídě morče páže pachole
    klíště robě
""")
GREEK_MA = words("""
    téma drama schéma klima aroma panorama panoráma dilema dogma trauma astma charisma kóma
    paradigma stigma magma revma sperma
""")
NATIVE_UM = words("""
    rozum šum průzkum výzkum rum konzum chlum um parfum
""")
LATIN_US = endings("""
    ismus izmus cyklus rytmus algoritmus virus glóbus kosmos génius rádius dinosaurus tyfus mýtus
    papyrus radius
""")
NEUTER_PLURALS = words("""
    vrata kamna ústa jatka kasárna nebesa povidla vrátka dvířka sluchátka města jídla piva vína auta
    kola okna místa čísla slova jablka divadla kina muzea centra média témata letadla vozidla
    pravidla jezera zavazadla lůžka křesla sedadla těla bistra studia napajedla
""")
FEMININE_PLURALS = words("""
    lázně housle jesle brýle kleště hrábě vidle sáně saně nudle šle finance kalhoty noviny hodinky
    hranolky těstoviny potraviny narozeniny prázdniny brambory hory ceny
""")
MASCULINE_PLURALS = words("""
    šaty schody sady státy emiráty hrady domy dvory lesy mlýny rybníky vrchy ostrovy doly bory byty
    hotely bary kluby parky mosty obchody trhy vlaky autobusy spoje pokoje nápoje stroje zdroje
    dárky lístky párky zákusky dezerty saláty předkrmy obědy steaky burgery knedlíky rohlíky sýry
    dorty koláče řízky chlebíčky výlety zájezdy kurzy ateliéry kostely zámky stoly vozy ročníky roky
    druhy typy body metry kilometry závody podniky programy filmy koncerty plody chody časy kruhy
    produkty projekty problémy systémy plány výsledky úkoly údaje prostředky podklady doklady
    náklady příklady případy vztahy názory prostory rozměry přestupy odjezdy příjezdy lety vagony
    vagóny apartmány pobyty bazény poplatky příplatky požadavky výrobky koktejly drinky džusy čaje
    sendviče lívance stromy květy kopce potoky prameny kameny sloupy zvony klíče talíře hrnce sudy
""")
INDECLINABLE = {
    word: gender
    for gender, listed in (
        ("N", "café cafe caffé caffè caffe kafé menu taxi sushi suši kari chilli čili kiwi tofu"),
        ("N", "ragú filé želé pyré aranžmá apartmá angažmá finále promile skóre alibi hobby"),
        ("N", "rande karaoke tiramisu latte wifi wi-fi safari tabu rallye kupé"),
        ("N", "foyer resumé defilé turné interview wellness fitness blues curry kakadu"),
        ("F", "zoo whisky brandy show party revue lady miss madam jury kč"),
    )
    for word in listed.split()
}

# Stems that the rule for a fleeting e does not give.
STEMS = pairs("""
    dům:dom stůl:stol vůz:voz dvůr:dvor nůž:nož sůl:sol důl:dol hůl:hol vůl:vol sníh:sněh
    vítr:větr chléb:chleb mráz:mraz hrách:hrach kámen:kamen déšť:dešť hnůj:hnoj lůj:loj půst:půst
    pes:ps lev:lv ret:rt len:ln sen:sn šev:šv ves:vs zeď:zď lež:lž čest:ct veš:vš lest:lst peň:pň
    křest:křt ocet:oct nehet:neht loket:lokt dehet:deht název:názv oves:ovs krev:krv faleš:falš
    kotel:kotl uzel:uzl úhel:úhl uhel:uhl pytel:pytl osel:osl orel:orl posel:posl kozel:kozl
    datel:datl ďábel:ďábl karel:karl pavel:pavl havel:havl menzel:menzl hegel:hegl švec:ševc
    leden:ledn březen:březn duben:dubn květen:květn červen:červn srpen:srpn říjen:říjn buben:bubn
    blázen:blázn svícen:svícn hrozen:hrozn mikeš:mikš nájem:nájm zájem:zájm příjem:příjm
    pronájem:pronájm podnájem:podnájm pojem:pojm dojem:dojm nezájem:nezájm kmen:kmen
    žaludek:žaludk mozek:mozk kristus:krist louvre:louvr turek:turk náves:návs
    vorel:vorl litovel:litovl pohřeb:pohřb uher:uhr kyčel:kyčl
""")
# Surnames that keep the stem which the common noun changes: pana Mráze.
KEEPS_STEM = words("mráz švec hrách sníh kámen chléb déšť")
KEEPS_E = words("""
    oblek převlek úsek výsek zásek průsek prosek česnek dotek vztek biftek útěk vděk nevděk derek
    uzbek návlek podvlek průnek kadlec tkadlec québec quebec zeleň červeň holeň proseč zádrhel tuleň
    fulnek úštěk osek
""")
# Genitive plurals that shorten their vowel or break the rule for an inserted e.
BARE_STEMS = pairs("""
    kráv:krav líp:lip síl:sil brán:bran houb:hub díl:děl jmén:jmen lét:let mír:měr dír:děr žíl:žil
    skál:skal dráh:drah váh:vah rán:ran žáb:žab tráv:trav vrán:vran mouch:much louk:luk jám:jam
    smlouv:smluv troub:trub boud:bud čár:čar pár:par vír:věr jádr:jader bank:bank kart:karet
    jablk:jablek vojsk:vojsk bomb:bomb jacht:jachet šacht:šachet placht:plachet
    bucht:buchet chvíl:chvil míl:mil košil:košil neděl:neděl lžíc:lžic palm:palem
    vrát:vrat bab:bab hr:her tm:tem mzd:mezd dn:den skl:skel zl:zel jehl:jehel rumb:rumb alp:alp
    helsink:helsink žabovřesk:žabovřesk brd:brd
""")

# Inanimate masculines with a genitive in -a, and those with a locative in -ě as the usual one.
GENITIVE_A = words("""
    les oběd sýr chléb svět život zákon ostrov kostel klášter mlýn rybník potok dvůr večer venkov
    domov hřbitov chlév kout sklep komín jazyk národ dobytek dnešek zítřek včerejšek budoucno leden
    únor březen duben květen červen srpen říjen čtvrtek pondělek úterek tábor kožich ječmen oves
    poloostrov popel týl ocet prales
""")
LOCATIVE_E = words("""
    les oběd svět život zákon ostrov poloostrov kostel klášter mlýn rybník potok dvůr venkov domov
    hřbitov chlév kout sklep komín jazyk národ tábor únor hrad most dům byt stůl vůz obchod západ
    východ severozápad jihozápad severovýchod jihovýchod sad úřad závod případ základ stát dopis čas
    ples nos hlas vlas led sál bál papír plot přechod záchod průchod brod důl strom sud balkon
    balkón stan okres bod příklad koncert fotbal příkop ocas provaz sklad kabát zápas kus pas pás
    rukáv rozhlas týl vinohrad vyšehrad velehrad bělehrad bělohrad prales
""")
# Those that take -ě as well as the usual -u.
LOCATIVE_EITHER = words("""
    hotel bazén stadion soud autobus výlet salon salón kanál pivovar sýr chléb večer obraz vchod
    kabinet ústav oddíl předpis časopis zápis provoz průmysl obal sloup dub bufet pavilon areál
    parlament internet referát senát magistrát důchod odchod příchod původ pohled výhled let list
    úvod obvod
""")
# Neuters in -o with a locative in -ě as the usual one; names in -no have it too.
NEUTER_LOCATIVE_E = words("""
    město místo auto léto zlato těsto bláto síto koryto kino okno víno seno koleno dno plátno vlákno
    prkno poleno jméno rameno divadlo letadlo zrcadlo jídlo kolo tělo čelo sklo světlo křeslo číslo
    máslo dílo sídlo sedlo prádlo umyvadlo sedadlo vozidlo zavazadlo kouzlo peklo teplo mýdlo křídlo
    čerpadlo lepidlo jezero jaro pivo dřevo slovo maso hnízdo stádo písmo patro znojmo mýto
    velkoměsto maloměsto žito plavidlo hrdlo hejno věno stříbro pleso
""")
# Inanimates whose final l or n is declined as a soft consonant, wholly or in the singular.
SOFT_L = words("cíl pytel kotel jetel chmel uhel král ukazatel jmenovatel čitatel izrael")
# Animates in -s and -z are declined as soft, except these.
HARD_S = words("pes hus kos rus rys losos pštros francouz šimpanz plaz albatros ibis")
LIKE_KAMEN = words("kámen kořen pramen plamen řemen hřeben kmen ječmen třmen loket")
# Animates with a plural in -ové or in -é that their ending does not give.
PLURAL_OVE = words("""
    pán pan syn král otec strýc člen šéf ital ir dán rus švéd nor fin řek arab rom ind srb brit skot
    kelt lord sir car duch druh soudruh ekonom filozof filosof fotograf chirurg dramaturg pedagog
    astronom biskup arcibiskup papež vítěz svědek předek génius rek tvor generál admirál kapitán
    baron rival apoštol
""")
PLURAL_E = words("soused manžel anděl španěl žid konšel")

ADJECTIVAL_NOUNS = {
    word: gender
    for gender, listed in (
        ("M", "vrchní průvodčí krejčí vedoucí cestující hostinský vrátný hajný recepční účetní"),
        ("M", "mluvčí rozhodčí výpravčí dozorčí strojvedoucí výčepní pokladní"),
        ("F", "dovolená pokojská svíčková služebná hospodská"),
        ("N", "vstupné jízdné nájemné spropitné poštovné školné kapesné výživné stravné parkovné"),
    )
    for word in listed.split()
}
# Words in -í that their ending would put in the wrong class.
NOUNS_IN_I = words("""
    září zboží koření listí uhlí obilí zelí dříví zdraví počasí pondělí století obočí nářadí nádobí
    peří křoví kamení proutí cukroví stáří mládí bezpečí nebezpečí veselí okolí obydlí úsilí násilí
    svědomí vědomí obecenství přízemí lešení osvětlení ponětí výročí chvojí březí lučí olší vrbí
    doubí habří boří borčí písečí lesí hoří strašecí rákosí
""")
ADJECTIVES_IN_I = words("""
    třetí kohoutí labutí kuřecí telecí hovězí jehněčí rybí psí kozí husí kachní ptačí včelí vlčí
    liščí medvědí kočičí myší žabí muší lví sloní orlí sokolí soví vraní havraní jelení srnčí zaječí
    králičí ovčí kraví býčí slepičí hadí dračí boží cizí ryzí pěší dívčí páví tygří opičí račí kančí
    beraní bobří kozlí oslí kuní tuří obří příští letošní poslední zadní přední zimní denní sváteční
    zdejší prostřední jižní krocaní bažantí kapří tulení
""")
NOUNS_LIKE_POSSESSIVES = words("""
    budova podkova výchova obnova osnova úschova vdova sova nova casanova slova slovo olovo většina
    menšina zelenina pevnina uzenina tkanina vysočina svačina příčina zločin lučina bučina mýtina
    sloučenina luštěnina pustina tišina dolina slanina konina čeština planina novina kosovo ostrovy
    rovina pětina uzeniny luštěniny končina končiny domovy hřbitovy budovy klatovy nina
""")
UNINFLECTED = words("""
    ano ne jen jenom pouze také taky též ještě už již asi snad prý právě velmi velice moc příliš
    dost docela celkem zcela spíše spíš trochu málo hodně mnoho více víc méně míň nejvíce nejméně
    dnes zítra včera pozítří teď nyní hned ihned brzy pozdě dříve později často vždy vždycky nikdy
    někdy občas stále pořád tady zde tam tu sem kde kam kdy jak kolik proč odkud kudy všude nikde
    někde jinde doma domů venku ven uvnitř nahoře dole vlevo vpravo blízko daleko nedaleko poblíž
    zdarma zadarmo draho lacino dobře špatně lépe líp nejlépe hůře rychle pomalu draze lehce těžce
    krátce dlouho snadno jedno lhostejno bohužel naštěstí prosím děkuji díky ahoj a i ale nebo či
    ani že aby když jestli pokud protože než však tak takže tedy se si co nic něco kdo nikdo někdo
    zpět zpátky spolu zvlášť navíc nonstop přesto nelze lze třeba opravdu vůbec rovněž akorát pět
    šest sedm osm devět deset jedenáct dvanáct třináct čtrnáct patnáct šestnáct sedmnáct osmnáct
    devatenáct dvacet třicet čtyřicet padesát šedesát sedmdesát osmdesát devadesát několik yes no
    none
""")
NOUNS_LIKE_ADVERBS = words("""
    lázně višně třešně sukně písně básně desky lásky otázky kecky facky placky housky třísky vísky
    misky pásky vlásky kousky tácky klacky zisky tisky disky kiosky výtisky úrovně stupně kachně
    jehně ohně žně vášně plísně
""")
