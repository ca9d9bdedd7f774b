"""Place names whose gender, pattern or preposition their ending does not give. Model-written."""

from .sounds import endings, pairs, words

FEMININE = words("""
    olomouc příbram litomyšl aš bíteš dobříš libuš krč liboc florenc hostivař kroměříž paříž
    budapešť bukurešť ostroměř třebíč telč cerekev čáslav břeclav vidim chrudim kuřim metuj byšť
    ktiš želeč seč šanghaj bombaj dubaj havaj sibiř neapol konstantinopol sevastopol remeš kodaň
    lozaň astrachaň kazaň soluň poznaň toruň vratislav bretaň kadaň třeboň mimoň budeč mohuč řež
    libiš chotěboř jaroměř dubeč hostouň třešť přelouč skuteč proseč unhošť ves plzeň peruc kouřim
    vlašim perm tver litovel soběslav uhříněves náměšť bystrc přibyslav zbraslav boleslav chrast
    okoř zliv zruč kelč libáň vinoř choceň dobroměř hanoj stráž pec bezděč úboč lubeč třebíz
    dobrovíz kerč
""")
FEMININE_ENDINGS = endings("""
    slav im ň měř eč íč išť ešť oř pol myšl ves ěšť uč
""")
MASCULINE = words("""
    bubeneč bohdaneč radhošť ještěd krym dunaj altaj himálaj izrael nepál liverpool pankrác anděl
    petřín hamburk bezděz písek místek frýdek hrádek mníšek nejdek fulnek úštěk irák zámek zámeček
    domek domeček mlýnek dvorek sklípek koutek pivovárek rybníček kostelík pavilonek stánek statek
    šenk kopeček vršek lesík háječek hájek chlumek týnec ostrůvek potůček javorník černovír žebrák
    osek vroutek kamýk rychnůvek hrádeček brodek dubeček můstek prosek stožec orlík blaník kunžak
""")
# Names in -ice are plural unless a consonant comes before -nice.
SINGULAR = words("""
    úpice doubravice bystřice kamenice jesenice sušice kaplice skalice police plánice orlice
    ostravice olešnice moravice řečice lipnice kremnice žirovnice vápenice ulice stanice vinice
    nemocnice silnice dálnice ordinace vesnice lavice slepice krabice opice lžice palice sklenice
    konvice udice světice štvanice borovice slivovice polovice kytice stolice čepice pálenice lvice
    vlčice radnice hostivice pivnice tržnice věznice sněmovnice hvězdice růžice směrnice zvonice
    konice vožice kačice lomnice rokytnice roudnice blanice
""")
PLURAL = words("""
    bohnice strašnice počernice sokolnice bojnice kravaře nusle kyje lysolaje krkonoše pyreneje
    himálaje lázně líbeznice řevnice otnice teplice strakonice hustopeče hranice pardubice košice
    katovice prachatice domažlice litoměřice lovosice kraslice votice valtice ivančice dačice
    dejvice židenice jinonice záběhlice malešice hořice modřice šlapanice slavonice přeštice loštice
    rosice letovice pohořelice chvaletice průhonice kunratice ďáblice čimice nebušice satalice
    radlice lidice mikulčice věstonice holice bučovice budějovice vejprnice jedovnice
""")
MASCULINE_PLURALS = words("jince lipence ohaře dvorce rybáře hrnčíře")
# Plurals in -y are declined like Hradčany, except these, which are feminine or like "hrady".
FEMININE_PLURALS = words("""
    čechy alpy tatry andy atény athény antverpy bahamy bermudy maledivy seychely azory antily ardeny
    vogézy flandry bruggy brémy cáchy théby mykény syrakusy svitavy petřiny lužiny filipíny
    kordillery hory vody skály lhoty paseky studánky lípy dubiny polabiny bučiny odry zahrady louky
    boudy chalupy věže
""")
FEMININE_PLURAL_ENDINGS = endings("ky iny íny hy chy vny árny")
LIKE_HRADY = words("""
    vary jeseníky dvory mlýny sady hamry lomy doly bory vrchy rybníky javorníky luby štoky žleby
    duby chlumy mosty splavy
""")

# Genitive in -a and locative in -ě, like the names in -ov and -ín.
LIKE_ZLIN = words("""
    beroun náchod tábor řím egypt mělník rakovník braník kyjev týn jeruzalém betlém rýn londýn
    hostýn přerov ostrov kájov bohumín vyškov zábřeh uničov krnov mnichov příbor lanškroun brandýs
    lanžhot zbiroh želiv zvolen martin
""")
# Genitive in -u and locative in -ě.
LIKE_BROD = words("""
    brod most suchdol motol žďár frenštát kunštát křivoklát bruntál kaliningrad volgograd balkán
    milán rožmitál úval důl stod tanvald rychvald kras újezd hrob sloup kunvald
""")
# Names in -burk and -berk that keep a genitive in -u.
GENITIVE_U = words("""
    hamburk salcburk norimberk štrasburk lucemburk edinburk
""")

# The heads that take "na". In the name of a settlement (Kutná Hora) only the first group does.
ALWAYS_NA = words("""
    náměstí nádraží nábřeží sídliště letiště výstaviště třída předměstí návrší rozcestí
""")
NA_HEADS = words("""
    most hrad zámek ostrov ostrovy poloostrov souostroví hora vrch kopec vrchol vrchovina pahorek
    stadion stadión pošta úřad radnice ministerstvo magistrát ambasáda velvyslanectví konzulát
    policie fakulta univerzita akademie gymnázium konzervatoř kolej klinika poliklinika recepce
    zastávka stanice nástupiště parkoviště hřiště koupaliště tržiště staveniště pracoviště kluziště
    stanoviště sportoviště trh rynek náves náplavka křižovatka roh silnice dálnice cesta stezka
    magistrála okruh bulvár promenáda kolonáda lávka hráz přehrada rybník jezero moře řeka pláž
    pobřeží břeh louka pole zahrádka terasa balkon balkón střecha půda dvorek nádvoří chodba toaleta
    záchod schody hřbitov venkov vesnice statek farma ranč chata chalupa samota sever jih východ
    západ severovýchod severozápad jihovýchod jihozápad okraj konec začátek periferie hranice
    rozhledna vyhlídka sjezdovka vinice plovárna základna ubytovna koncert festival výstava veletrh
    konference oběd večeře snídaně svatba výlet dovolená ples diskotéka adresa místo území planina
    pláň poušť paluba loď peron perón internet web svět sněžník štít sedlo vinohrady strana pól
    měsíc tvrz zřícenina ostroh mys pevnina
""")
# The abbreviated kinds of street, each with its preposition.
STREET_ABBREVIATIONS = pairs("ul.:v nám.:na nábř.:na tř.:na sídl.:na")
# Whole names, or heads after any adjective (jižní Morava), that take "na".
NA_NAMES = words("""
    morava haná vysočina šumava pálava ukrajina sibiř balkán kavkaz ural krym aljaška florida sahara
    kamčatka sinaj riviéra podkarpatská_rus rus orava spiš kysuce liptov island kypr malta kuba
    kréta korsika sicílie sardinie mallorca malorka madeira madagaskar jamajka haiti havaj bali jáva
    sumatra borneo cejlon srí_lanka tchaj-wan taiwan tchajwan rhodos korfu kos ibiza tenerife capri
    elba hvar brač krk zanzibar mauricius tahiti fidži sachalin filipíny maledivy seychely bahamy
    bermudy azory kanáry antily špicberky zéland manhattan peloponés gibraltar barbados lefkada
    zakynthos santorini okinawa sněžka říp ještěd praděd radhošť blaník milešovka klínovec kleť
    boubín šerák smrk lysá_hora bílá_hora svatá_hora kunětická_hora pustevny hostýn bezděz kokořín
    karlštejn křivoklát konopiště špilberk pernštejn bouzov buchlov trosky zvíkov orlík veveří kost
    lipno slapy olymp etna vesuv everest blanc kilimandžáro matterhorn kvilda modrava vltava labe
    dunaj berounka odra dyje ohře lužnice otava jizera rýn nil temže mars měsíc venuše země jadran
    balt balaton letná žižkov smíchov vinohrady hradčany pankrác florenc anděl vyšehrad petřín
    strahov vítkov barrandov spořilov chodov opatov zličín prosek zbraslav kampa můstek újezd
    pohořelec klárov albertov karlov výtoň františek poříčí příkopy perštýn malá_strana staré_město
    nové_město jižní_město černý_most petřiny lužiny háje roztyly kačerov budějovická
    pražského_povstání vypich ladronka hanspaulka ořechovka bořislavka baba dědina palmovka
    invalidovna balabenka ohrada jarov flora olšany hagibor skalka zahradní_město bohdalec
    kavčí_hory zlíchov malvazinky bertramka klamovka cibulka hřebenka homolka bulovka ládví štvanice
    žofín džbán hůrka luka rajská_zahrada zelený_pruh dvorce pelc-tyrolka krejcárek václavák
    staromák karlák hlavák masaryčka vinohradská národní evropská korunní plzeňská sokolovská
    hradčanská malostranská staroměstská vltavská dejvická českomoravská náplavka hrad lesná
    kraví_hora petrov cejl zvonařka červený_kopec bory slovany doubravka lochotín roudná stodolní
    dubina fifejdy slovensko velehrad vysoká_škola svatý_kopeček želivského
""")
# Names in -sko and -cko take "na" as districts do, except for these countries, lands and towns.
V_LANDS = words("""
    česko československo polsko německo rakousko maďarsko rusko bělorusko švýcarsko lichtenštejnsko
    lucembursko nizozemsko holandsko dánsko norsko švédsko finsko estonsko lotyšsko irsko skotsko
    španělsko portugalsko řecko turecko bulharsko rumunsko moldavsko srbsko chorvatsko slovinsko
    japonsko thajsko mongolsko alžírsko tunisko somálsko grónsko slezsko bavorsko sasko prusko
    durynsko hesensko braniborsko pomořansko švábsko tyrolsko štýrsko korutansko toskánsko
    katalánsko baskicko alsasko lotrinsko burgundsko valonsko vlámsko laponsko sedmihradsko uhersko
    čečensko skandinávsko rakousko-uhersko blansko hlinsko lipsko milevsko hřensko štrbsko troubsko
    sanfrancisko francisko kursko svazijsko nýrsko ralsko rovensko hradisko meklenbursko
    württembersko vestfálsko frísko šlesvicko holštýnsko salcbursko čuvašsko ingušsko
""")
